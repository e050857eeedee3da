// Gives a stage on a GPU its columns, and copies of its context's arrays.
#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include <weft/cuda/mirror.hpp>
#include <weft/pipeline/columns.hpp>

namespace weft::cuda {

/// Returns a BytePool for device code, in `bytes` of which the first `used` are taken.
BytePool pool_in(std::span<std::byte> bytes, std::size_t used);

/// Returns a copy of `bytes` on the GPU, with `room` more bytes after it.
Array<std::byte> duplicate(Stream& stream, std::span<const std::byte> bytes, std::size_t room = 0);

/// The part of GpuMemory that does not depend on the stage. Nothing that a stage writes takes
/// effect until `commit`, so a launch that runs out of memory can be repeated with a new object.
class GpuTransaction {
 public:
  /// Each arena that the stage writes gets room for at least `arena_room` more bytes.
  GpuTransaction(std::shared_ptr<Stream> stream, ColumnStore& store, std::size_t arena_room = 0)
      : store_(store), stream_(std::move(stream)), mirror_(*stream_), arena_room_(arena_room) {}

  // HostMemory, in columns.hpp, documents these four.

  template <class T>
  std::span<const T> resident(std::span<const T> array) {
    return stream_->gpu().resident(array);
  }

  template <class T>
  std::span<const T> per_batch(std::span<const T> array) {
    return {reinterpret_cast<const T*>(batch_bytes(std::as_bytes(array))), array.size()};
  }

  template <class T>
  std::span<const T> read(std::span<const T> array) {
    mirror_(array);
    return array;
  }

  template <class T>
  std::span<T> update(std::span<T> array) {
    mirror_(array);
    return array;
  }

  /// Returns the most bytes that the threads tried to append to any one arena. A stage that was
  /// given room in its arenas must call this before `commit`.
  std::size_t arena_demand();

  /// Makes what the stage wrote the current values. No arena may have run out of room.
  void commit();

 protected:
  std::span<std::byte> column_bytes(ColumnStore::Entry& column, bool writes);
  BytePool* arena_pool(ColumnStore::Entry& arena, bool writes);

  /// Appends bytes at once, without waiting for `commit`. Returns all of the arena's bytes.
  std::span<std::byte> extend(ColumnStore::Entry& arena, std::size_t bytes);

  ColumnStore& store_;

 private:
  struct Copy;

  /// A column or an arena that the stage was given.
  struct Access {
    ColumnStore::Entry* written;  ///< null unless there is something to commit
    std::shared_ptr<Copy> copy;
    Array<BytePool> pool;      ///< empty for a column
    std::size_t appended = 0;  ///< in bytes
  };

  const std::byte* batch_bytes(std::span<const std::byte> array);
  std::shared_ptr<Copy> current(ColumnStore::Entry& entry, std::size_t room);

  std::shared_ptr<Stream> stream_;
  Mirror mirror_;
  std::size_t arena_room_;
  std::vector<Access> accesses_;
};

/// The GPU's counterpart of HostMemory, for one firing.
template <class Columns>
class GpuMemory : public GpuTransaction {
 public:
  using GpuTransaction::GpuTransaction;

  template <class C>
    requires(Columns::template kHas<C>)
  auto column(C /*name*/) {
    using T = typename Columns::template Value<C>;
    constexpr bool kWrites = Columns::template kWrites<C>;
    if constexpr (C::kIsArena) {
      return ArenaView<T>{arena_pool(store_.entry<C>(), kWrites)};
    } else {
      const std::span<std::byte> bytes = column_bytes(store_.entry<C>(), kWrites);
      return std::span<T>(reinterpret_cast<T*>(bytes.data()), bytes.size() / sizeof(T));
    }
  }
};

}  // namespace weft::cuda
