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

/// The executor of an ArrayStage on a GPU, for one firing. CpuArrays, in cpu_executor.hpp,
/// documents its members.
template <class Out>
class GpuArrays : public GpuMemory {
 public:
  using Push = std::function<void(Array<Out>)>;

  GpuArrays(std::shared_ptr<Stream> stream, const Schedule& schedule, std::size_t portion,
            Push push)
      : GpuMemory(std::move(stream)),
        schedule_(schedule),
        portion_(portion),
        push_(std::move(push)) {}

  template <class T>
  void update(T array) = delete;

  template <class T>
  std::span<T> allocate(std::size_t count) {
    return keep(stream()->template allocate<T>(count));
  }

  template <class Visit>
  void for_each(std::size_t count, Visit visit) {
    cuda::for_each(*stream(), count, visit);
  }

  template <class Predicate>
  std::span<const ItemIndex> select(std::size_t count, Predicate holds) {
    expect_indexable(count);
    return keep(
        expand<ItemIndex>(*stream(), count, [=] __device__(std::size_t i, Emit<ItemIndex>& emit) {
          if (holds(i)) emit(static_cast<ItemIndex>(i));
        }));
  }

  template <class K>
  void run(const K& kernel) {
    if (kernel.size() > 0) counters_ += cuda::run(*stream(), kernel, schedule_);
  }

  template <class Make>
  void emit_each(std::size_t count, Make make) {
    push_(tabulate<Out>(*stream(), count, make));
  }

  template <class RangeAt>
  void emit_ranges(std::size_t count, RangeAt range_at) {
    detail::push_ranges<Out>(*stream(), count, range_at, portion_, push_);
  }

  const Counters& counters() const { return counters_; }

 private:
  template <class T>
  std::span<T> keep(Array<T> array) {
    const std::span<T> values = array.span();
    arrays_.push_back(std::make_shared<Array<T>>(std::move(array)));
    return values;
  }

  const Schedule& schedule_;
  std::size_t portion_;
  Push push_;
  std::vector<std::shared_ptr<void>> arrays_;
  Counters counters_;
};

}  // namespace weft::cuda
