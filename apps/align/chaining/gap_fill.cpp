// Rows i run over the query and columns j over the target. For each of the two affine gap costs p:
//
//   Dp(i,j) = max(Dp(i,j-1), H(i,j-1) - open) - extend        a deletion
//   Ip(i,j) = max(Ip(i-1,j), H(i-1,j) - open) - extend        an insertion
//   H(i,j)  = max(H(i-1,j-1) + score(i,j), D1, D2, I1, I2)
//
// As Suzuki and Kasahara showed, only the differences between neighbouring cells need be kept, and
// those fit in a byte however long the sequences are. A cell takes an Edge from above and one from
// the left, and passes on an updated one to the cell below and to the cell on its right:
//
//                 above: H(i-1,j) - H(i-1,j-1), and each Ip(i,j) - H(i-1,j)
//                   |
//      left --->  (i,j) --->        left: H(i,j-1) - H(i-1,j-1), and each Dp(i,j) - H(i,j-1)
//                   |
//
// `per_lane` gives each lane a pair and goes row by row. `per_vector` goes along antidiagonals.
#include "align/chaining/gap_fill.hpp"

#include <array>

#include <weft/core/error.hpp>
#include <weft/strategies/schedule.hpp>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "align/chaining/gap_fill.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace gpualign::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
namespace sw = weft::sw;
using enum gap_fill::Source;
using gap_fill::continues;
using gap_fill::Source;

using Bytes = hn::ScalableTag<std::int8_t>;
using Vector = hn::Vec<Bytes>;
constexpr std::size_t kWidth = hn::MaxLanes(Bytes());

/// Codes the target's N differently from the query's, so that the exclusive or of two symbols tells
/// a match (0) from a mismatch (1 to 3) and from a column with an N (4 or more).
std::int8_t target_code(sw::Symbol symbol) {
  return static_cast<std::int8_t>(symbol + (symbol & sw::Scoring::kAmbiguousBase));
}

struct Edge {
  Vector step, gap, long_gap;

  /// The three arrays lie `stride` apart.
  static HWY_INLINE Edge load(const std::int8_t* at, std::size_t stride) {
    const Bytes d;
    return {hn::LoadU(d, at), hn::LoadU(d, at + stride), hn::LoadU(d, at + 2 * stride)};
  }
  HWY_INLINE void store(std::int8_t* at, std::size_t stride) const {
    hn::StoreU(step, Bytes(), at);
    hn::StoreU(gap, Bytes(), at + stride);
    hn::StoreU(long_gap, Bytes(), at + 2 * stride);
  }
  HWY_INLINE Edge only_in(hn::Mask<Bytes> lanes, const Edge& others) const {
    return {hn::IfThenElse(lanes, step, others.step), hn::IfThenElse(lanes, gap, others.gap),
            hn::IfThenElse(lanes, long_gap, others.long_gap)};
  }
};

class Recurrence {
 public:
  explicit Recurrence(const TwoPieceScores& scores) : scores_(scores) {
    for (int source = kDeletion; source <= kLongInsertion; ++source) {
      const auto [open, extend] = gap_fill::costs_of(source, scores);
      costs_[source - kDeletion] = {all(-open), all(extend)};
    }
    alignas(16) std::array<std::int8_t, 16> table;
    table.fill(-TwoPieceScores::kAmbiguous);
    std::fill_n(table.begin(), 4, -scores.mismatch);
    table[0] = static_cast<std::int8_t>(scores.match);
    table_ = hn::LoadDup128(Bytes(), table.data());
  }

  /// The Edges that enter a column and a row, counted from 0, from the matrix's borders.
  HWY_INLINE Edge top(std::size_t j) const { return border(Edit::deletion, Edit::insertion, j); }
  HWY_INLINE Edge side(std::size_t i) const { return border(Edit::insertion, Edit::deletion, i); }

  /// Computes one cell in each lane, updates both edges, and returns the traceback bytes. A sum
  /// that saturates is too low to be the maximum or to be extended, so saturation changes no
  /// result.
  HWY_INLINE Vector cell(Vector query, Vector target, Edge& above, Edge& left) const {
    Vector best = hn::TableLookupBytes(table_, hn::Xor(query, target));
    Vector decisions = all(kMatch);
    const auto offer = [&](Vector& gap, Vector step, Source source) HWY_ATTR {
      gap = hn::SaturatedAdd(gap, step);
      decisions = hn::IfThenElse(hn::Gt(gap, best), all(source), decisions);
      best = hn::Max(best, gap);
    };
    const auto propagate = [&](Vector& gap, Source source) HWY_ATTR {
      const GapCost& cost = costs_[source - kDeletion];
      const Vector behind = hn::SaturatedSub(gap, best);
      decisions = hn::IfThenElse(hn::Gt(behind, cost.reopened),
                                 hn::Add(decisions, all(continues(source))), decisions);
      gap = hn::Sub(hn::Max(behind, cost.reopened), cost.extend);
    };
    offer(left.gap, left.step, kDeletion);
    offer(left.long_gap, left.step, kLongDeletion);
    offer(above.gap, above.step, kInsertion);
    offer(above.long_gap, above.step, kLongInsertion);
    propagate(left.gap, kDeletion);
    propagate(left.long_gap, kLongDeletion);
    propagate(above.gap, kInsertion);
    propagate(above.long_gap, kLongInsertion);
    const Vector down = hn::Sub(best, above.step);
    above.step = hn::Sub(best, left.step);
    left.step = down;
    return decisions;
  }

 private:
  struct GapCost {
    Vector reopened, extend;
  };

  static HWY_INLINE Vector all(int value) {
    return hn::Set(Bytes(), static_cast<std::int8_t>(value));
  }

  /// The border is one gap of the kind `along`, and gaps of the kind `across` leave it.
  HWY_INLINE Edge border(Edit along, Edit across, std::size_t place) const {
    const auto length = static_cast<std::int64_t>(place);
    const int before = length == 0 ? 0 : scores_.of_gap(along, length);
    return {all(before - scores_.of_gap(along, length + 1)), all(-scores_.gaps[across].of(1)),
            all(-scores_.long_gaps[across].of(1))};
  }

  const TwoPieceScores scores_;
  std::array<GapCost, 4> costs_;
  Vector table_;
};

/// Aligns one pair in each lane. A cell depends only on those above it and to its left, so the
/// padding of a smaller pair does not affect its result.
std::size_t fill_in_lanes(const GapFill& kernel, weft::ItemList items) {
  std::size_t rows = 0;
  std::size_t columns = 0;
  for (const weft::ItemIndex item : items) {
    rows = std::max(rows, kernel.pairs[item].query.size());
    columns = std::max(columns, kernel.pairs[item].target.size());
  }
  std::int8_t* const query =
      kernel.workspace.local().of_size((rows + 4 * columns + rows * columns + 1) * kWidth);
  std::int8_t* const target = query + rows * kWidth;
  std::int8_t* const edges = target + columns * kWidth;
  std::int8_t* const decisions = edges + 3 * columns * kWidth;
  std::fill(query, edges, 0);
  for (std::size_t lane = 0; lane < items.size(); ++lane) {
    const sw::Pair pair = kernel.pairs[items[lane]];
    for (std::size_t i = 0; i < pair.query.size(); ++i)
      query[i * kWidth + lane] = static_cast<std::int8_t>(pair.query[i]);
    for (std::size_t j = 0; j < pair.target.size(); ++j)
      target[j * kWidth + lane] = target_code(pair.target[j]);
  }

  const Bytes d;
  const Recurrence recurrence(kernel.scores);
  for (std::size_t j = 0; j < columns; ++j) recurrence.top(j).store(edges + 3 * j * kWidth, kWidth);
  for (std::size_t i = 0; i < rows; ++i) {
    const Vector symbols = hn::Load(d, query + i * kWidth);
    Edge left = recurrence.side(i);
    for (std::size_t j = 0; j < columns; ++j) {
      Edge above = Edge::load(edges + 3 * j * kWidth, kWidth);
      hn::Store(recurrence.cell(symbols, hn::Load(d, target + j * kWidth), above, left), d,
                decisions + (i * columns + j) * kWidth);
      above.store(edges + 3 * j * kWidth, kWidth);
    }
  }
  for (std::size_t lane = 0; lane < items.size(); ++lane) {
    kernel.trace(items[lane], [=](std::size_t i, std::size_t j) {
      return decisions[(i * columns + j) * kWidth + lane];
    });
  }
  return rows * columns * kWidth;
}

/// Aligns one pair, by antidiagonals. The columns' symbols and edges are stored backwards, so that
/// an antidiagonal is contiguous in the columns' arrays as well as in the rows'.
std::size_t fill_across_vectors(const GapFill& kernel, weft::ItemIndex item) {
  const sw::Pair pair = kernel.pairs[item];
  const std::size_t rows = pair.query.size();
  const std::size_t columns = pair.target.size();
  const std::size_t height = std::min(rows, columns);
  const std::size_t diagonals = height == 0 ? 0 : rows + columns - 1;
  const std::size_t stride = std::max(rows, columns) + kWidth;
  std::int8_t* const query = kernel.workspace.local().of_size(9 * stride + diagonals * height);
  std::int8_t* const target = query + stride;
  std::int8_t* const lefts = target + stride;
  std::int8_t* const aboves = lefts + 3 * stride;
  std::int8_t* const decisions = aboves + 3 * stride;

  const Bytes d;
  const Recurrence recurrence(kernel.scores);
  std::ranges::copy(pair.query, query);
  std::transform(pair.target.rbegin(), pair.target.rend(), target, target_code);
  for (std::size_t i = 0; i < rows; ++i) recurrence.side(i).store(lefts + i, stride);
  for (std::size_t back = 0; back < columns; ++back)
    recurrence.top(columns - 1 - back).store(aboves + back, stride);

  const auto first_row = [=](std::size_t sum) { return sum < columns ? 0 : sum + 1 - columns; };
  std::size_t steps = 0;
  for (std::size_t sum = 0; sum < diagonals; ++sum) {
    const std::size_t first = first_row(sum);
    const std::size_t end = std::min(rows, sum + 1);
    for (std::size_t i = first; i < end; i += kWidth, steps += kWidth) {
      const std::size_t back = columns - 1 - (sum - i);
      const Edge border = Edge::load(lefts + i, stride);
      Edge left = border;
      Edge above = Edge::load(aboves + back, stride);
      hn::StoreU(recurrence.cell(hn::LoadU(d, query + i), hn::LoadU(d, target + back), above, left),
                 d, decisions + sum * height + i - first);
      // Past the end lie rows that have yet to start, and columns that are done.
      if (i + kWidth > end) left = left.only_in(hn::FirstN(d, end - i), border);
      left.store(lefts + i, stride);
      above.store(aboves + back, stride);
    }
  }
  kernel.trace(item, [=](std::size_t i, std::size_t j) {
    return decisions[(i + j) * height + i - first_row(i + j)];
  });
  return steps;
}

}  // namespace

void fill_items(const GapFill& kernel, weft::ItemList items, bool per_lane,
                weft::Counters& counters) {
  // A full vector of pairs this long needs up to 4 MB of traceback bytes. A longer pair has enough
  // cells in an antidiagonal to fill a vector by itself.
  constexpr std::size_t kLongestInALane = 256;
  std::array<weft::ItemIndex, kWidth> lanes{};
  std::size_t filled = 0;
  const auto flush = [&] {
    counters.total_lane_steps += fill_in_lanes(kernel, {lanes.data(), std::exchange(filled, 0)});
  };
  for (const weft::ItemIndex item : items) {
    const weft::Shape shape = kernel.shape(item);
    counters.useful_lane_steps += shape.cost();
    if (!per_lane || std::max(shape.length, shape.width) > kLongestInALane) {
      counters.total_lane_steps += fill_across_vectors(kernel, item);
      continue;
    }
    lanes[filled++] = item;
    if (filled == kWidth) flush();
  }
  if (filled > 0) flush();
}

}  // namespace gpualign::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gpualign {

HWY_EXPORT(fill_items);

void TwoPieceScores::check() const {
  if (!fit_a_byte()) throw weft::Error("{}", kTooLarge);
}

std::vector<weft::Variant> GapFill::variants() {
  const auto demand = [](double operations_per_cell, double bytes_per_cell) {
    return [=](weft::Shape shape) {
      const auto cells = static_cast<double>(shape.cost());
      return weft::Demand{cells * operations_per_cell, cells * bytes_per_cell};
    };
  };
  return {{weft::kPerLane, weft::without_compaction(), {}, demand(10, 1)},
          {weft::kPerVector, weft::without_compaction(), {}, demand(30, 1)}};
}

void GapFill::run(weft::ItemList items, const weft::Schedule& schedule,
                  weft::Counters& counters) const {
  scores.check();
  HWY_DYNAMIC_DISPATCH(fill_items)(*this, items, schedule.variant != weft::kPerVector, counters);
}

void GapFill::run_reference() const {
  for (weft::ItemIndex item = 0; item < pairs.size(); ++item) {
    std::vector<gap_fill::Outgoing> row(pairs[item].target.size());
    std::vector<std::int8_t> decisions(shape(item).cost());
    gap_fill::fill(pairs[item], scores, row, decisions);
    trace(item, gap_fill::ByRows{decisions, row.size()});
  }
}

FlatAlignments fill_gaps(weft::CpuArrays& arrays, std::span<const weft::sw::Pair> pairs,
                         const TwoPieceScores& scores) {
  // The kernel takes one set of scores, so the pairs that need a long gap are put last.
  const std::span ordered = arrays.allocate<weft::sw::Pair>(pairs.size());
  const std::span places = arrays.allocate<std::size_t>(pairs.size());
  std::size_t usual = 0;
  for (std::size_t i = 0, end = pairs.size(); i < pairs.size(); ++i) {
    places[i] = length_difference(pairs[i]) < kLongGapDifference ? usual++ : --end;
    ordered[places[i]] = pairs[i];
  }
  const auto fill = [&](std::span<weft::sw::Alignment> found) {
    auto& workspace = arrays.state<GapFill::Workspace>();
    TwoPieceScores costlier = scores;
    costlier.long_gaps = scores.long_gaps.with_surcharge(long_gap_surcharge(scores));
    arrays.run(GapFill{scores, ordered.first(usual), found.first(usual), workspace});
    arrays.run(GapFill{costlier, ordered.subspan(usual), found.subspan(usual), workspace});
  };
  const FlatAlignments found = weft::sw::flattened(arrays, pairs.size(), fill);
  const auto in_order = [&](std::size_t i) { return found.all[places[i]]; };
  return {arrays.tabulate<FlatAlignment>(pairs.size(), in_order), found.runs};
}

}  // namespace gpualign
#endif
