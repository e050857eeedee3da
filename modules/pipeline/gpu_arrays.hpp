// The arrays and loops that an ArrayStage uses on a GPU. Only .cu files include this.
#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include <weft/cuda/algorithms.hpp>
#include <weft/cuda/execute.hpp>
#include <weft/pipeline/flat_arrays.hpp>
#include <weft/pipeline/gpu_memory.hpp>

namespace weft::cuda {
namespace detail {

/// Passes the elements of `range_at(i)`, for each i below `count`, to `push` in arrays of at most
/// `portion` elements.
template <class Out, class RangeAt>
void push_ranges(Stream& stream, std::size_t count, RangeAt range_at, std::size_t portion,
                 const std::function<void(Array<Out>)>& push) {
  for (std::size_t first = 0; first < count; first += portion) {
    const Array<std::uint64_t> all_starts =
        starts_of(stream, std::min(portion, count - first), [=] __device__(std::size_t i) {
          return static_cast<std::uint64_t>(range_at(first + i).size());
        });
    const std::span<const std::uint64_t> starts = all_starts.view();
    const std::uint64_t total = total_of(stream, all_starts);
    for (std::uint64_t done = 0; done < total; done += portion) {
      push(tabulate<Out>(stream, std::min<std::uint64_t>(portion, total - done),
                         [=] __device__(std::size_t i) -> Out {
                           const std::size_t range = owner_of(starts, done + i);
                           return range_at(first + range)[done + i - starts[range]];
                         }));
    }
  }
}

}  // namespace detail

/// The GPU's counterpart of CpuArrays, for one firing. cpu_arrays.hpp documents what the two share.
class GpuArrays {
 public:
  GpuArrays(Stream& own_stream, const Schedule& own_schedule)
      : stream(own_stream), schedule(own_schedule) {}

  // These three and `keep` are for a function that launches a CUDA kernel itself.
  Stream& stream;
  const Schedule& schedule;
  Counters counters;

  /// Keeps the array until the end of the firing.
  template <class T>
  std::span<T> keep(Array<T> array) {
    const std::span<T> values = array.span();
    arrays_.push_back(std::make_shared<Array<T>>(std::move(array)));
    return values;
  }

  template <class T>
  std::span<T> allocate(std::size_t count) {
    return keep(stream.allocate<T>(count));
  }

  template <class T, class Size>
  FlatArrays<T> allocate_each(std::size_t count, Size size) {
    Array<std::uint64_t> starts = starts_of(stream, count, size);
    const std::span<T> values = allocate<T>(total_of(stream, starts));
    return {values, keep(std::move(starts)).data()};
  }

  template <class Visit>
  void for_each(std::size_t count, Visit visit) {
    cuda::for_each(stream, count, visit);
  }

  template <class T, class Make>
  std::span<T> tabulate(std::size_t count, Make make) {
    return keep(cuda::tabulate<T>(stream, count, make));
  }

  template <class Predicate>
  std::span<const ItemIndex> select(std::size_t count, Predicate holds) {
    expect_indexable(count);
    return keep(
        expand<ItemIndex>(stream, count, [=] __device__(std::size_t i, Emit<ItemIndex>& emit) {
          if (holds(i)) emit(static_cast<ItemIndex>(i));
        }));
  }

  template <class K>
  void run(const K& kernel) {
    static_assert(!SizedKernel<K>);
    counters += cuda::run(stream, kernel, schedule);
  }

 private:
  std::vector<std::shared_ptr<void>> arrays_;
};

/// The GPU's counterpart of CpuExecutor, which cpu_arrays.hpp documents.
template <class Columns, class Out>
class GpuExecutor : public GpuMemory<Columns> {
 public:
  using Push = std::function<void(Array<Out>)>;

  /// `push` gets the outputs. Those of `emit_ranges` come in arrays of at most `portion`.
  GpuExecutor(GpuFiringMemory& memory, const Schedule& schedule, std::size_t portion, Push push)
      : GpuMemory<Columns>(memory),
        arrays(memory.stream(), schedule),
        portion_(portion),
        push_(std::move(push)) {}

  GpuArrays arrays;

  template <class T>
  void update(T array) = delete;

  template <class C>
    requires(Columns::template kHas<C>)
  auto column(C name) {
    return weft::detail::without_append(GpuMemory<Columns>::column(name));
  }

  template <class C>
    requires(Columns::template kWrites<C> && C::kIsArena)
  auto append(C /*arena*/, std::size_t count) {
    using T = typename C::Value;
    const std::span<std::byte> all =
        this->memory_.extend(this->memory_.store.template entry<C>(), count * sizeof(T));
    const std::size_t first = all.size() / sizeof(T) - count;
    return std::pair(first, std::span(reinterpret_cast<T*>(all.data()) + first, count));
  }

  template <class Make>
  void emit_each(std::size_t count, Make make) {
    this->memory_.commit();
    push_(tabulate<Out>(arrays.stream, count, make));
  }

  template <class RangeAt>
  void emit_ranges(std::size_t count, RangeAt range_at) {
    this->memory_.commit();
    detail::push_ranges<Out>(arrays.stream, count, range_at, portion_, push_);
  }

  template <class T>
  std::vector<T> to_host(std::span<const T> array) {
    std::vector<T> values(array.size());
    arrays.stream.download(array.data(), std::span(values));
    return values;
  }

  HostMemory<Columns> host_memory() const { return HostMemory<Columns>(this->memory_.store); }

  void emit_from_host(std::span<const Out> items) {
    this->memory_.commit();
    push_(arrays.stream.upload(items));
  }

 private:
  std::size_t portion_;
  Push push_;
};

}  // namespace weft::cuda
