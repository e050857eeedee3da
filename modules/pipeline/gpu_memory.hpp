// Gives stages on a GPU their columns, and copies of their context's arrays.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include <weft/cuda/mirror.hpp>
#include <weft/pipeline/columns.hpp>

namespace weft::cuda {

/// Returns a BytePool for device code, in `bytes` of which the first `used` are taken.
BytePool pool_in(std::span<std::byte> bytes, std::size_t used);

/// The arrays of one or more firings. Each firing sees what the earlier ones wrote, but nothing
/// else does until `commit`. So the firings can be repeated with a new object.
class GpuFiringMemory {
 public:
  /// Each arena gets room for `arena_room` more bytes, which threads may append.
  GpuFiringMemory(const std::shared_ptr<Stream>& stream, ColumnStore& columns,
                  std::size_t arena_room = 0)
      : store(columns), mirror(*stream), stream_(stream), arena_room_(arena_room) {}

  ColumnStore& store;
  Mirror mirror;  ///< for the arrays of the stages' context

  Stream& stream() const { return *stream_; }

  /// Returns the GPU's copy of an array that is constant during the batch.
  const std::byte* batch_bytes(std::span<const std::byte> array);

  std::span<std::byte> column_bytes(ColumnStore::Entry& column, bool writes);
  std::span<std::byte> resize(ColumnStore::Entry& buffer, std::size_t bytes);
  BytePool* arena_pool(ColumnStore::Entry& arena, bool writes);

  /// Appends bytes at once, without waiting for `commit`. Returns all of the arena's bytes.
  std::span<std::byte> extend(ColumnStore::Entry& arena, std::size_t bytes);

  /// Whether a stage writes an array of its context.
  bool has_host_outputs() const { return mirror.has_outputs(); }

  /// If arenas were given room, call this after the last launch, and before the next two.
  void start_reading_arena_sizes();

  bool has_full_arena() const;

  /// Makes what the stages wrote the current values. No arena may be full.
  void commit();

 private:
  struct Copy;

  /// A column or an arena that a stage was given.
  struct Access {
    ColumnStore::Entry* entry;  ///< null once the access only keeps its memory alive
    std::shared_ptr<Copy> copy;
    bool writes = false;
    Array<BytePool> pool;  ///< empty for a column
    std::optional<Download<BytePool>> final_pool;
  };

  Access* find(const ColumnStore::Entry& entry);
  std::shared_ptr<Copy> current(ColumnStore::Entry& entry, std::size_t room);

  std::shared_ptr<Stream> stream_;
  std::size_t arena_room_;
  std::vector<Access> accesses_;
};

/// The GPU's counterpart of HostMemory, which columns.hpp documents.
template <class Columns>
class GpuMemory {
 public:
  explicit GpuMemory(GpuFiringMemory& memory) : memory_(memory) {}

  template <class C>
    requires(Columns::template kHas<C>)
  auto column(C /*name*/) const {
    using T = typename Columns::template Value<C>;
    constexpr bool kWrites = Columns::template kWrites<C>;
    if constexpr (C::kIsArena) {
      return ArenaView<T>{memory_.arena_pool(memory_.store.entry<C>(), kWrites)};
    } else {
      return values_in<T>(memory_.column_bytes(memory_.store.entry<C>(), kWrites));
    }
  }

  template <class B>
    requires(Columns::template kWrites<B> && B::kStartsEmpty && !B::kIsArena)
  auto resize(B /*buffer*/, std::size_t count) const {
    using T = typename B::Value;
    return values_in<T>(memory_.resize(memory_.store.entry<B>(), count * sizeof(T)));
  }

  bool has_watchdog() const { return memory_.stream().gpu().has_watchdog(); }

  template <class T>
  std::span<const T> resident(std::span<const T> array) const {
    return memory_.stream().gpu().resident(array);
  }

  template <class T>
  std::span<const T> per_batch(std::span<const T> array) const {
    return {reinterpret_cast<const T*>(memory_.batch_bytes(std::as_bytes(array))), array.size()};
  }

  template <class T>
  std::span<const T> read(std::span<const T> array) const {
    memory_.mirror(array);
    return array;
  }

  template <class T>
  std::span<T> update(std::span<T> array) const {
    memory_.mirror(array);
    return array;
  }

 protected:
  template <class T>
  static std::span<T> values_in(std::span<std::byte> bytes) {
    return {reinterpret_cast<T*>(bytes.data()), bytes.size() / sizeof(T)};
  }

  GpuFiringMemory& memory_;
};

}  // namespace weft::cuda
