// Reduce, scan and select as kernels that `weft::execute` can schedule. Each can cut a segment
// anywhere, so under merge_path threads share a long segment.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include <weft/core/kernel.hpp>
#include <weft/core/ragged.hpp>
#include <weft/cpu/parallel.hpp>
#include <weft/kernels/segmented/operators.hpp>
#include <weft/strategies/schedule.hpp>

namespace weft::segmented {

/// Whether the result at each position includes the value at that position.
enum class Scan { inclusive, exclusive };

/// In a reduction, `per_lane` combines the lanes of several segments' vectors at once, and
/// `per_vector` does so for one segment at a time.
std::vector<Variant> variants();

template <class T, class... Candidates>
concept OneOf = (std::same_as<T, Candidates> || ...);

/// The operators and types that have SIMD implementations.
template <class Op, class T>
concept Vectorised =
    OneOf<T, float, double, std::int32_t, std::uint32_t, std::int64_t, std::uint64_t> &&
    OneOf<Op, Sum<T>, Min<T>, Max<T>>;

// NOLINTNEXTLINE(bugprone-macro-parentheses): it is a type
#define WEFT_FOR_EACH_OPERATOR(X, T) X(T, Sum<T>) X(T, Min<T>) X(T, Max<T>)
#define WEFT_FOR_EACH_VECTORISED(X)        \
  WEFT_FOR_EACH_OPERATOR(X, float)         \
  WEFT_FOR_EACH_OPERATOR(X, double)        \
  WEFT_FOR_EACH_OPERATOR(X, std::int32_t)  \
  WEFT_FOR_EACH_OPERATOR(X, std::uint32_t) \
  WEFT_FOR_EACH_OPERATOR(X, std::int64_t)  \
  WEFT_FOR_EACH_OPERATOR(X, std::uint64_t)

template <class T>
struct Segments {
  static constexpr std::uint64_t kGrain = 1 << 17;
  static constexpr std::uint64_t kOverhead = 16;

  RaggedView<const T> values;

  static std::vector<Variant> variants() { return segmented::variants(); }
  std::size_t size() const { return values.size(); }
  Shape shape(ItemIndex item) const { return {static_cast<std::uint32_t>(values[item].size())}; }

  std::span<const T> part(ItemIndex item, std::size_t begin, std::size_t end) const {
    return values[item].subspan(begin, end - begin);
  }
};

/// The loops for one of the library's operators, on the best SIMD target.
template <class T>
struct Loops {
  void (*reduce_all)(const RaggedView<const T>&, ItemList, bool per_lane, T* totals, Counters&);
  T (*reduce)(std::span<const T>, Counters&);
  T (*scan)(std::span<const T>, T* results, Scan, Counters&);  ///< returns the total
};

template <class T, class Op>
Loops<T> loops_for();

/// Reduces with the user's scalar operator. A long segment is reduced as four interleaved quarters,
/// so that the CPU can overlap their dependency chains.
template <class T, class Op>
T fold(std::span<const T> values, const Op& op, Counters& counters) {
  counters += {0, values.size(), values.size()};
  const std::size_t quarter = values.size() < 32 ? 0 : values.size() / 4;
  T total = op.identity;
  if (quarter > 0) {
    std::array<T, 4> parts{total, total, total, total};
    for (std::size_t i = 0; i < quarter; ++i) {
      for (std::size_t p = 0; p < 4; ++p) parts[p] = op(parts[p], values[p * quarter + i]);
    }
    total = op(op(parts[0], parts[1]), op(parts[2], parts[3]));
  }
  for (const T& value : values.subspan(4 * quarter)) total = op(total, value);
  return total;
}

template <class T, class Op>
struct Reduction : Segments<T> {
  using Part = T;

  std::span<T> totals;
  Op op;

  void run(ItemList items, const Schedule& schedule, Counters& counters) const {
    if constexpr (Vectorised<Op, T>) {
      loops_for<T, Op>().reduce_all(this->values, items, schedule.variant != kPerVector,
                                    totals.data(), counters);
    } else {
      for (const ItemIndex item : items) totals[item] = fold(this->values[item], op, counters);
    }
  }

  T run_part(ItemIndex item, std::uint32_t begin, std::uint32_t end, const Schedule& /*schedule*/,
             Counters& counters) const {
    if constexpr (Vectorised<Op, T>) {
      return loops_for<T, Op>().reduce(this->part(item, begin, end), counters);
    } else {
      return fold(this->part(item, begin, end), op, counters);
    }
  }

  void join(ItemIndex item, std::span<const T> parts) const {
    Counters uncounted;
    totals[item] = fold(parts, op, uncounted);
  }
};

template <class T, class Op>
struct Scanning : Segments<T> {
  struct Part {
    std::span<T> results;
    T total;
  };

  std::span<T> results;  ///< laid out like the values
  Op op;
  Scan kind;

  void run(ItemList items, const Schedule& /*schedule*/, Counters& counters) const {
    const auto scan = scanner();
    for (const ItemIndex item : items) scan(this->values[item], results_of(item), kind, counters);
  }

  Part run_part(ItemIndex item, std::uint32_t begin, std::uint32_t end,
                const Schedule& /*schedule*/, Counters& counters) const {
    const std::span<T> own(results_of(item) + begin, end - begin);
    return {own, scanner()(this->part(item, begin, end), own.data(), kind, counters)};
  }

  void join(ItemIndex /*item*/, std::span<const Part> parts) const {
    T before = parts.front().total;
    for (const Part& part : parts.subspan(1)) {
      for_each_item(part.results.size(), [this, before, own = part.results](std::size_t i) {
        own[i] = op(before, own[i]);
      });
      before = op(before, part.total);
    }
  }

 private:
  T* results_of(ItemIndex item) const { return results.data() + this->values.offsets()[item]; }

  auto scanner() const {
    if constexpr (Vectorised<Op, T>) {
      return loops_for<T, Op>().scan;
    } else {
      return [this](std::span<const T> segment, T* to, Scan which, Counters& counters) {
        counters += {0, segment.size(), segment.size()};
        T total = op.identity;
        for (const T& value : segment) {
          T next = op(total, value);
          *to++ = which == Scan::inclusive ? next : total;
          total = std::move(next);
        }
        return total;
      };
    }
  }
};

/// Copies the values that pass `keep` to the start of their segment's range in `kept`.
template <class T, class Predicate>
struct Selection : Segments<T> {
  using Part = std::span<T>;

  std::span<T> kept;
  std::span<std::size_t> counts;
  Predicate keep;

  void run(ItemList items, const Schedule& schedule, Counters& counters) const {
    for (const ItemIndex item : items) {
      counts[item] = run_part(item, 0, this->shape(item).length, schedule, counters).size();
    }
  }

  Part run_part(ItemIndex item, std::uint32_t begin, std::uint32_t end,
                const Schedule& /*schedule*/, Counters& counters) const {
    counters += {0, end - begin, end - begin};
    T* const first = kept.data() + this->values.offsets()[item] + begin;
    T* next = first;
    for (const T& value : this->part(item, begin, end)) {
      *next = value;  // written even if it is not kept, which avoids a branch
      next += keep(value) ? 1 : 0;
    }
    return {first, next};
  }

  void join(ItemIndex item, std::span<const Part> parts) const {
    T* const first = parts.front().data();
    T* next = first;
    for (const Part part : parts) {
      if (next != part.data()) std::ranges::move(part, next);
      next += part.size();
    }
    counts[item] = static_cast<std::size_t>(next - first);
  }
};

}  // namespace weft::segmented
