// Reduce, scan and select within each segment of a batch. docs/ragged.md has examples. A call that
// throws has written nothing.
#pragma once

#include <span>
#include <type_traits>

#include <weft/cpu/execute.hpp>
#include <weft/kernels/segmented/kernels.hpp>

namespace weft::segmented {

/// Returns the schedule that designs/reduce.design has as its default.
Schedule default_schedule();

/// These return the schedule that `reduce` or `scan` uses, if it is given none, for segments with
/// these offsets. If `gpu` is true, the schedule's device may be a GPU.
const Schedule& schedule_for_reduce(std::span<const std::size_t> offsets, bool gpu = false);
const Schedule& schedule_for_scan(std::span<const std::size_t> offsets, bool gpu = false);

template <class T>
using Plain = std::remove_const_t<T>;

namespace detail {

template <class T>
void check_totals(const RaggedView<const T>& values, std::span<const T> totals) {
  values.expect_shapes();
  if (totals.size() != values.size()) {
    throw Error("there are {} segments, but room for {} totals", values.size(), totals.size());
  }
  if (overlap(values.covered(), totals)) throw Error("the totals overlap the values");
}

template <class T>
void check_results(const RaggedView<const T>& values, std::span<const T> results) {
  values.expect_shapes();
  if (results.size() != values.values().size()) {
    throw Error("there are {} values, but room for {} results", values.values().size(),
                results.size());
  }
  if (results.data() != values.values().data() && overlap(values.values(), results)) {
    throw Error("the results overlap the values, and are not in their place");
  }
}

}  // namespace detail

/// Reduces each segment into its element of `totals`. An empty segment's total is the identity.
template <class T, OperatorOn<Plain<T>> Op = Sum<Plain<T>>>
Counters reduce(const RaggedView<T>& values, std::span<Plain<T>> totals, const Op& op,
                const Schedule& schedule) {
  detail::check_totals<Plain<T>>(values, totals);
  return execute(Reduction<Plain<T>, Op>{{values}, totals, op}, schedule);
}

template <class T, OperatorOn<Plain<T>> Op = Sum<Plain<T>>>
Counters reduce(const RaggedView<T>& values, std::span<Plain<T>> totals, const Op& op = {}) {
  return reduce(values, totals, op, schedule_for_reduce(values.offsets()));
}

/// Writes each segment's running totals. `results` is laid out like `values.values()`, and may be
/// that same array.
template <class T, OperatorOn<Plain<T>> Op = Sum<Plain<T>>>
Counters scan(const RaggedView<T>& values, std::span<Plain<T>> results, Scan kind, const Op& op,
              const Schedule& schedule) {
  detail::check_results<Plain<T>>(values, results);
  return execute(Scanning<Plain<T>, Op>{{values}, results, op, kind}, schedule);
}

template <class T, OperatorOn<Plain<T>> Op = Sum<Plain<T>>>
Counters scan(const RaggedView<T>& values, std::span<Plain<T>> results, Scan kind = Scan::inclusive,
              const Op& op = {}) {
  return scan(values, results, kind, op, schedule_for_scan(values.offsets()));
}

/// Returns each segment's values for which `keep(value)` is true, in their original order.
template <class T, std::predicate<const T&> Predicate>
Ragged<Plain<T>> select(const RaggedView<T>& values, const Predicate& keep,
                        const Schedule& schedule = default_schedule()) {
  values.expect_shapes();
  std::vector<Plain<T>> kept(values.values().size());
  std::vector<std::size_t> counts(values.size());
  execute(Selection<Plain<T>, const Predicate&>{{values}, kept, counts, keep}, schedule);
  Ragged<Plain<T>> result(counts);
  for_each_item(counts.size(), [&](std::size_t item) {
    std::copy_n(kept.data() + values.offsets()[item], counts[item], result[item].data());
  });
  return result;
}

}  // namespace weft::segmented
