// Columns and arenas hold what stages share apart from the items on their links. The graph owns
// them, resets them for each batch, and keeps them on the device that needs them. For example:
//
//   struct Totals : weft::Column<int, "totals"> {};
//
//   struct Add : weft::Map<Item, Channel<Item>> {
//     using Columns = weft::Uses<weft::Writes<Totals>>;
//     std::span<int> totals;
//     Add(const weft::NoContext&, auto& memory) : totals(memory.column(Totals{})) {}
//     ...
//
// Where firings begin and end depends on the design. So a stage may read a value only once it knows
// that the writer is done with it: from an item that the writer emitted afterwards, or from having
// the parent's whole family.
#pragma once

#include <concepts>
#include <cstddef>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include <weft/core/name.hpp>
#include <weft/core/registry.hpp>
#include <weft/pipeline/pool.hpp>

namespace weft {

/// An array with a value for each parent of the batch. Each value starts as `T{}`.
template <class T, Name kName>
struct Column {
  using Value = T;
  static constexpr bool kIsArena = false;
  static constexpr bool kStartsEmpty = false;

  /// A column that sets this cannot be read after its batch, and is not copied back from a GPU.
  static constexpr bool kIsTemporary = false;

  static constexpr std::string_view name() { return kName.view(); }
};

/// An array that starts empty, for results of varying length. A stage appends a result, and puts
/// its index in an item. The order of the results depends on the design and the device.
template <class T, Name kName>
struct Arena : Column<T, kName> {
  static constexpr bool kIsArena = true;
  static constexpr bool kStartsEmpty = true;
};

/// An array that is empty until a stage that writes it gives it its size for the batch: see
/// HostMemory::resize.
template <class T, Name kName>
struct Buffer : Column<T, kName> {
  static constexpr bool kStartsEmpty = true;
};

/// A stage's access to an Arena. T is const unless the stage writes it.
template <class T>
struct ArenaView {
  BytePool* pool = nullptr;

  WEFT_PORTABLE std::span<T> at(std::size_t first, std::size_t count) const {
    return {reinterpret_cast<T*>(pool->data) + first, count};
  }

  /// Appends values that are not initialised, and returns the index of the first. They must be
  /// written before anything else is appended or emitted.
  WEFT_PORTABLE std::size_t append(std::size_t count) const
    requires(!std::is_const_v<T>)
  {
    return pool->claim(count * sizeof(T)) / sizeof(T);
  }
};

namespace detail {

template <class T>
ArenaView<const T> without_append(ArenaView<T> arena) {
  return {arena.pool};
}
template <class T>
std::span<T> without_append(std::span<T> column) {
  return column;
}

template <class C, ColumnUse::Access kAccess>
struct Use {
  using Target = C;
  static constexpr bool kWrites = kAccess == ColumnUse::Access::writes;

  static ColumnUse described() {
    return {std::string(C::name()), type_name(typeid(typename C::Value)), C::kIsArena, kAccess};
  }
};

}  // namespace detail

/// The checker refuses a graph in which no module upstream writes C.
template <class C>
using Reads = detail::Use<C, ColumnUse::Access::reads>;

/// For a stage that works with C's initial contents too, and so needs no writer upstream.
template <class C>
using ReadsIfWritten = detail::Use<C, ColumnUse::Access::reads_if_written>;

/// The stage may read C too.
template <class C>
using Writes = detail::Use<C, ColumnUse::Access::writes>;

/// The columns and arenas that a stage declares. Each is a Reads, a ReadsIfWritten or a Writes.
template <class... Each>
struct Uses {
  template <class C>
  static constexpr bool kHas = (std::same_as<C, typename Each::Target> || ...);
  template <class C>
  static constexpr bool kWrites =
      ((std::same_as<C, typename Each::Target> && Each::kWrites) || ...);

  /// C's type of value, which is const unless the stage writes it.
  template <class C>
  using Value = std::conditional_t<kWrites<C>, typename C::Value, const typename C::Value>;

  static std::vector<ColumnUse> described() { return {Each::described()...}; }
};

/// The columns and arenas of one graph. Each is made when a stage first asks for it.
class ColumnStore {
 public:
  /// Bytes on a GPU. gpu_memory.cpp implements it.
  struct GpuCopy {
    virtual ~GpuCopy() = default;
    virtual void start_download() = 0;
    virtual void download(HostPool& host) = 0;
  };

  /// Firings that are queued on a GPU, and may still change the columns. gpu_transaction.hpp
  /// implements it.
  struct GpuWork {
    virtual ~GpuWork() = default;
    virtual void finish() = 0;
  };

  std::unique_ptr<GpuWork> gpu_work;  ///< null unless the graph has run a portable stage on a GPU

  struct Entry {
    HostPool host;
    std::shared_ptr<GpuCopy> on_gpu;  ///< null unless the GPU has the current values
    bool host_is_current = true;
    bool is_initialised = false;
    bool is_temporary = false;

    /// Returns the current values in the host's memory.
    HostPool& on_host(bool for_writing);
  };

  void start_batch(std::size_t parents);

  void finish_gpu_work() const {
    if (gpu_work) gpu_work->finish();
  }

  /// Queues the copies that `end_batch` needs, so that they share a wait with another download.
  void start_return_to_host();

  /// Copies what the GPU has changed to the host, and drops the GPU's copies. A module on a GPU
  /// calls it before it returns to a CPU module, which may be in the middle of writing a column.
  void return_to_host();

  /// Leaves nothing on the GPU.
  void end_batch();

  template <class C>
  Entry& entry() {
    using T = typename C::Value;
    static_assert(std::is_trivially_copyable_v<T>, "a column is copied to the GPU byte by byte");
    Entry& found = entries_[C::name()];
    found.is_temporary = C::kIsTemporary;
    if (!std::exchange(found.is_initialised, true) && !C::kStartsEmpty) {
      found.host.claim(parents_ * sizeof(T));
      std::uninitialized_fill_n(reinterpret_cast<T*>(found.host.data), parents_, T{});
    }
    return found;
  }

  /// The GPU's copy of an array that is constant during the batch. It is null at first.
  std::shared_ptr<GpuCopy>& copy_of(std::span<const std::byte> array) {
    return batch_arrays_[{array.data(), array.size()}];
  }

 private:
  std::map<std::string_view, Entry> entries_;
  std::map<std::pair<const std::byte*, std::size_t>, std::shared_ptr<GpuCopy>> batch_arrays_;
  std::size_t parents_ = 0;
};

/// Gives a stage its arrays, in the memory of the device that runs it. The CPU uses them in place.
/// The comments say what cuda::GpuMemory does. `Columns` is a Uses.
template <class Columns>
class HostMemory {
 public:
  explicit HostMemory(ColumnStore& store) : store_(store) {}

  /// Returns a span of a Column, or the ArenaView of an Arena. It is valid during this firing.
  template <class C>
    requires(Columns::template kHas<C>)
  auto column(C /*name*/) const {
    using T = typename Columns::template Value<C>;
    store_.finish_gpu_work();
    BytePool& pool = store_.entry<C>().on_host(Columns::template kWrites<C>);
    if constexpr (C::kIsArena) {
      return ArenaView<T>{&pool};
    } else {
      return std::span<T>(reinterpret_cast<T*>(pool.data), pool.used / sizeof(T));
    }
  }

  /// Returns a span of a Buffer. The batch's first call sets its size, and its values are then not
  /// initialised. Later calls must give the same size.
  template <class B>
    requires(Columns::template kWrites<B> && B::kStartsEmpty && !B::kIsArena)
  auto resize(B buffer, std::size_t count) const {
    if (column(buffer).empty()) store_.entry<B>().host.claim(count * sizeof(typename B::Value));
    return column(buffer);
  }

  /// Whether the device ends a launch after about 2 s. A stage whose work on one item may take a
  /// thread that long should then throw a DeviceMemoryError, on which a Runner halves the batch.
  bool has_watchdog() const { return false; }

  /// For an array that never changes, such as an index. It is copied once for each cuda::Gpu, which
  /// knows it by its address, so it must outlive the cuda::Gpu.
  template <class T>
  std::span<const T> resident(std::span<const T> array) const {
    return array;
  }

  /// For an array that does not change during a batch. It is copied once for each batch.
  template <class T>
  std::span<const T> per_batch(std::span<const T> array) const {
    return array;
  }

  /// For an array that may change between firings. It is copied for each firing.
  template <class T>
  std::span<const T> read(std::span<const T> array) const {
    return array;
  }

  /// For an array that a stage writes, and that outlives the batch. It is copied for each firing,
  /// and copied back before the next module gets any of the firing's outputs.
  template <class T>
  std::span<T> update(std::span<T> array) const {
    return array;
  }

 private:
  ColumnStore& store_;
};

}  // namespace weft
