// The arrays and loops that a TileStage or an ArrayStage uses on the CPU. For a GPU, they are in
// gpu_block_arrays.hpp and gpu_arrays.hpp.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>

#include <weft/cpu/execute.hpp>
#include <weft/pipeline/columns.hpp>
#include <weft/pipeline/flat_arrays.hpp>

namespace weft {

/// Its arrays last until the end of the firing. It keeps their memory for the next firing.
class CpuArrays {
 public:
  /// With a schedule of nullopt, kernels run their scalar references.
  explicit CpuArrays(std::optional<Schedule> schedule) : schedule_(std::move(schedule)) {}

  /// Returns an array that is not initialised.
  template <class T>
  std::span<T> allocate(std::size_t count) {
    static_assert(std::is_trivially_copyable_v<T> && alignof(T) <= alignof(std::max_align_t));
    if (buffers_used_ == buffers_.size()) buffers_.emplace_back();
    std::vector<std::byte>& buffer = buffers_[buffers_used_++];
    // Idle lanes read element 0, even of an empty array.
    if (buffer.size() <= count * sizeof(T)) buffer.resize((count + 1) * sizeof(T));
    return {reinterpret_cast<T*>(buffer.data()), count};
  }

  /// Returns an array of `size(i)` values for each i below `count`. They are not initialised.
  template <class T, class Size>
  FlatArrays<T> allocate_each(std::size_t count, Size size) {
    const std::span starts = allocate<std::uint64_t>(count + 1);
    starts[0] = 0;
    for (std::size_t i = 0; i < count; ++i) starts[i + 1] = starts[i] + size(i);
    return {allocate<T>(starts.back()), starts.data()};
  }

  /// Calls `visit(i)` for each i below `count`, in any order.
  template <class Visit>
  void for_each(std::size_t count, Visit visit) {
    for (std::size_t i = 0; i < count; ++i) visit(i);
  }

  /// Returns an array of `make(i)` for each i below `count`.
  template <class T, class Make>
  std::span<T> tabulate(std::size_t count, Make make) {
    const std::span<T> values = allocate<T>(count);
    for (std::size_t i = 0; i < count; ++i) values[i] = make(i);
    return values;
  }

  /// Returns each i below `count` for which `holds(i)` is true, in rising order.
  template <class Predicate>
  std::span<const ItemIndex> select(std::size_t count, Predicate holds) {
    const std::span<ItemIndex> chosen = allocate<ItemIndex>(count);
    std::size_t size = 0;
    for (std::size_t i = 0; i < count; ++i) {
      if (holds(i)) chosen[size++] = static_cast<ItemIndex>(i);
    }
    return chosen.first(size);
  }

  /// Runs a kernel that has a `run_reference()`, under the module's schedule. A GPU's executor
  /// takes only write-once kernels with no shapes. For any other kernel, a stage calls a function
  /// that is overloaded for CpuArrays, and for cuda::BlockArrays or cuda::GpuArrays.
  template <class K>
  void run(const K& kernel) {
    if (kernel.size() == 0) return;
    if (!schedule_) return kernel.run_reference();
    counters_ += execute(kernel, *schedule_);
  }

  /// Only on the CPU: the module's own T, such as a kernel's workspace. It lasts as long as the
  /// module.
  template <class T>
  T& state() {
    for (const auto& [type, object] : states_) {
      if (*type == typeid(T)) return *static_cast<T*>(object.get());
    }
    return *static_cast<T*>(states_.emplace_back(&typeid(T), std::make_shared<T>()).second.get());
  }

  /// Frees the arrays for reuse, and returns the lane steps of the kernels since the last call.
  Counters end_firing() {
    buffers_used_ = 0;
    return std::exchange(counters_, {});
  }

 private:
  std::optional<Schedule> schedule_;
  std::vector<std::vector<std::byte>> buffers_;
  std::size_t buffers_used_ = 0;
  std::vector<std::pair<const std::type_info*, std::shared_ptr<void>>> states_;
  Counters counters_;
};

/// What a TileStage gets for one firing on the CPU.
template <class Emit>
struct CpuTileExecutor {
  CpuArrays& arrays;
  Emit emit;

  /// Appends `count` values to an Arena. Returns the index of the first, and the values, which are
  /// not initialised. They must be written before anything else is appended or emitted.
  template <class T>
  std::pair<std::size_t, std::span<T>> append(ArenaView<T> arena, std::size_t count) const {
    const std::size_t first = arena.append(count);
    return {first, arena.at(first, count)};
  }

  /// Emits `make(i)` for each i below `count`.
  template <class Make>
  void emit_each(std::size_t count, Make make) {
    for (std::size_t i = 0; i < count; ++i) emit(make(i));
  }
};

/// What an ArrayStage gets for one firing on the CPU, apart from its `arrays`.
template <class Columns, class Emit>
class CpuExecutor : public HostMemory<Columns> {
 public:
  CpuExecutor(CpuArrays& own_arrays, ColumnStore& store, Emit emit)
      : HostMemory<Columns>(store), arrays(own_arrays), emit_(emit) {}

  CpuArrays& arrays;

  /// An ArrayStage may not write to its context's arrays.
  void update(auto array) = delete;

  /// As in HostMemory, but an Arena's view is constant.
  template <class C>
    requires(Columns::template kHas<C>)
  auto column(C name) const {
    return detail::without_append(HostMemory<Columns>::column(name));
  }

  /// Appends `count` values to an Arena. Returns the index of the first, and the values, which are
  /// not initialised. An array from here or from `column` must not be written after the stage has
  /// next emitted.
  template <class C>
  auto append(C arena, std::size_t count) {
    const auto view = HostMemory<Columns>::column(arena);
    const std::size_t first = view.append(count);
    return std::pair(first, view.at(first, count));
  }

  /// Emits `make(i)` for each i below `count`.
  template <class Make>
  void emit_each(std::size_t count, Make make) {
    for (std::size_t i = 0; i < count; ++i) emit_(make(i));
  }

  /// Emits all the elements of `range_at(i)` for each i below `count`. A range has `size()` and
  /// `operator[]`.
  template <class RangeAt>
  void emit_ranges(std::size_t count, RangeAt range_at) {
    for (std::size_t i = 0; i < count; ++i) {
      const auto range = range_at(i);
      for (std::size_t at = 0, size = range.size(); at < size; ++at) emit_(range[at]);
    }
  }

  // The next three are for work that only the host can do. A GPU copies the data that they touch.

  /// Returns the array's values in the host's memory. A GPU returns a vector.
  template <class T>
  std::span<const T> to_host(std::span<const T> array) const {
    return array;
  }

  /// Gives the columns and arenas in the host's memory. In one firing, a stage must not get the
  /// same column both from here and from the executor itself.
  HostMemory<Columns> host_memory() const { return *this; }

  /// Emits a contiguous range of items that are in the host's memory.
  void emit_from_host(const auto& items) {
    for (const auto& item : items) emit_(item);
  }

 private:
  Emit emit_;
};

}  // namespace weft
