// The scan on the CPU. Each lane holds one target, as a signed byte in which -128 means a score of
// 0, so that saturation gives both the floor of a local alignment and kMaxScanScore.
//
// The lanes advance together by a step of eight columns. A step's scores against every symbol are
// looked up once, into a profile, and all the queries are then swept over it:
//
//   profile   symbol 0   [ column 0: a score for each lane ][ column 1 ] ... [ column 7 ]
//             symbol 1   ...
#include <weft/kernels/smith_waterman/scan.hpp>

#include <hwy/aligned_allocator.h>

#include <algorithm>
#include <array>
#include <utility>

#include <weft/core/error.hpp>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "weft/kernels/smith_waterman/scan.cpp"
#include <hwy/foreach_target.h>

#include <weft/kernels/smith_waterman/lane_steps-inl.hpp>

HWY_BEFORE_NAMESPACE();
namespace weft::sw::HWY_NAMESPACE {
namespace {

using Bytes = Cells<std::int8_t>;
using V = Bytes::V;
constexpr Bytes::D kBytes;
constexpr std::size_t kLanes = Bytes::kLanes;

struct alignas(HWY_MAX_BYTES) Profile {
  std::array<std::array<std::int8_t, kStepColumns * kLanes>, Scoring::kMaxSymbols> of_symbol;

  /// `columns` holds each lane's target symbols, a column at a time.
  HWY_INLINE void look_up(const Scoring& scoring, std::span<const Symbol> symbols,
                          const std::int8_t* columns) {
    // A byte shuffle has 16 entries, and gives 0 for a negative index.
    const hn::CappedTag<std::int8_t, HWY_MAX(16, kLanes)> table;
    for (std::size_t at = 0; at < kStepColumns * kLanes; at += kLanes) {
      const V target = hn::Load(kBytes, columns + at);
      const V upper = hn::Sub(target, Bytes::all(16));
      const V lower = hn::Or(target, hn::VecFromMask(kBytes, hn::Gt(target, Bytes::all(15))));
      for (const Symbol symbol : symbols) {
        const std::int8_t* const row = scoring.row(symbol);
        hn::Store(hn::Or(hn::TableLookupBytesOr0(hn::LoadDup128(table, row), lower),
                         hn::TableLookupBytesOr0(hn::LoadDup128(table, row + 16), upper)),
                  kBytes, &of_symbol[symbol][at]);
      }
    }
  }
};

/// Sweeps one query over a step, and returns the highest score. `edge` has each row's H in the
/// column before the step, and gets that of the step's last column.
HWY_INLINE V sweep_gapless(Sequence query, const Profile& profile, std::int8_t* edge) {
  V best = Bytes::all(Bytes::kFloor);
  V diagonal[kStepColumns];
  for (V& h : diagonal) h = best;
  for (const Symbol symbol : query) {
    const std::int8_t* const scores = profile.of_symbol[symbol].data();
    const auto cell = [&](std::size_t column) HWY_ATTR {
      return hn::SaturatedAdd(diagonal[column], hn::Load(kBytes, scores + column * kLanes));
    };
    const V last = cell(kStepColumns - 1);
    V highest = last;
    HWY_UNROLL(8)
    for (std::size_t column = kStepColumns - 1; column > 0; --column) {
      diagonal[column] = cell(column - 1);
      highest = hn::Max(highest, diagonal[column]);
    }
    best = hn::Max(best, highest);
    diagonal[0] = hn::Load(kBytes, edge);
    hn::Store(last, kBytes, edge);
    edge += kLanes;
  }
  return best;
}

/// The same with gaps, where `edge` has each row's H and then its T. It sweeps half of the step at
/// a time, since the values of more columns would not fit in AVX2's sixteen registers.
HWY_INLINE V sweep_gapped(Sequence query, const Profile& profile, GapCosts gaps,
                          std::int8_t* first_edge) {
  constexpr std::size_t kColumns = kStepColumns / 2;
  const auto [open, extend] = Bytes::costing(gaps);
  V best = Bytes::all(Bytes::kFloor);
  for (std::size_t first = 0; first < kStepColumns; first += kColumns) {
    V diagonal[kColumns];
    V above[kColumns];
    for (std::size_t c = 0; c < kColumns; ++c) diagonal[c] = above[c] = Bytes::all(Bytes::kFloor);
    for (std::int8_t* edge = first_edge; const Symbol symbol : query) {
      const std::int8_t* const scores = &profile.of_symbol[symbol][first * kLanes];
      V h = hn::Load(kBytes, edge);
      V t = hn::Load(kBytes, edge + kLanes);
      HWY_UNROLL(4)
      for (std::size_t c = 0; c < kColumns; ++c) {
        const V m = hn::SaturatedAdd(diagonal[c], hn::Load(kBytes, scores + c * kLanes));
        const V g = hn::Max(above[c], t);
        best = hn::Max(best, m);
        diagonal[c] = std::exchange(h, hn::Max(m, g));
        above[c] = t = hn::Max(hn::SaturatedSub(m, open), hn::SaturatedSub(g, extend));
      }
      hn::Store(h, kBytes, edge);
      hn::Store(t, kBytes, edge + kLanes);
      edge += 2 * kLanes;
    }
  }
  return best;
}

class TargetLanes {
 public:
  explicit TargetLanes(const ScanBatch& batch) : batch_(batch) {
    std::array<bool, Scoring::kMaxSymbols> occurs{};
    for (const Symbol symbol : batch.queries.covered()) occurs[symbol] = true;
    for (Symbol symbol = 0; symbol < batch.scoring.symbols(); ++symbol) {
      if (occurs[symbol]) query_symbols_.push_back(symbol);
    }
  }

  /// Scores at most one target for each lane.
  void scan(ItemList targets, Counters& counters) {
    std::array<Sequence, kLanes> lanes;
    std::size_t columns = 0;
    for (std::size_t lane = 0; lane < targets.size(); ++lane) {
      lanes[lane] = batch_.targets[targets[lane]];
      columns = std::max(columns, lanes[lane].size());
      counters.useful_lane_steps += lanes[lane].size() * rows_;
    }
    std::fill_n(best_.get(), bytes_, Bytes::kFloor);
    for (std::size_t column = 0; column < columns; column += kStepColumns) {
      Steps<std::int8_t> steps;
      for (std::size_t lane = 0; lane < kLanes; ++lane)
        copy_step(lanes[lane], static_cast<std::int64_t>(column), kPadding, steps[lane]);
      sweep(steps);
      counters.total_lane_steps += kLanes * kStepColumns * rows_;
    }
    for (std::size_t query = 0; query < batch_.queries.size(); ++query) {
      for (std::size_t lane = 0; lane < targets.size(); ++lane) {
        batch_.scores[query * batch_.targets.size() + targets[lane]] =
            static_cast<ScanScore>(best_[query * kLanes + lane] - Bytes::kFloor);
      }
    }
  }

 private:
  static constexpr std::int8_t kPadding = Scoring::kMaxSymbols;

  HWY_NOINLINE void sweep(const Steps<std::int8_t>& steps) {
    HWY_ALIGN std::int8_t columns[kStepColumns * kLanes];
    transpose_steps<std::int8_t>(steps, columns);
    profile_.look_up(batch_.scoring, query_symbols_, columns);
    std::int8_t* edge = &best_[batch_.queries.size() * kLanes];
    for (std::size_t i = 0; i < batch_.queries.size(); ++i) {
      const Sequence query = batch_.queries[i];
      const V best = batch_.kind == ScanKind::gapless
                         ? sweep_gapless(query, profile_, edge)
                         : sweep_gapped(query, profile_, batch_.scoring.gaps(), edge);
      hn::Store(hn::Max(best, hn::Load(kBytes, &best_[i * kLanes])), kBytes, &best_[i * kLanes]);
      edge += query.size() * vectors_in_a_row_ * kLanes;
    }
  }

  Profile profile_;
  const ScanBatch& batch_;
  const std::size_t rows_ = batch_.queries.covered().size();
  const std::size_t vectors_in_a_row_ = batch_.kind == ScanKind::gapless ? 1 : 2;
  const std::size_t bytes_ = (batch_.queries.size() + rows_ * vectors_in_a_row_ + 1) * kLanes;
  /// A vector of best scores for each query, and then the queries' edges.
  hwy::AlignedFreeUniquePtr<std::int8_t[]> best_ = hwy::AllocateAligned<std::int8_t>(bytes_);
  std::vector<Symbol> query_symbols_;
};

}  // namespace

void scan_targets(const ScanBatch& batch, ItemList targets, Counters& counters) {
  TargetLanes lanes(batch);
  for (std::size_t first = 0; first < targets.size(); first += kLanes)
    lanes.scan(targets.subspan(first, std::min(kLanes, targets.size() - first)), counters);
}

}  // namespace weft::sw::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace weft::sw {
HWY_EXPORT(scan_targets);

std::vector<Variant> Scan::variants() {
  const auto demand = [](Shape shape) {
    const auto cells = static_cast<double>(shape.cost());
    return Demand{cells * 7, cells};
  };
  return {{.name = kPerLane,
           .exclusions = without_compaction("targets of equal length end together"),
           .demand = demand}};
}

Scan::Scan(const ScanBatch& batch) : batch_(batch) {
  if (batch.scores.size() != batch.queries.size() * batch.targets.size()) {
    throw Error("there are {} queries and {} targets, but room for {} scores", batch.queries.size(),
                batch.targets.size(), batch.scores.size());
  }
  batch.targets.expect_shapes();
}

Shape Scan::shape(ItemIndex target) const {
  return {.length = static_cast<std::uint32_t>(batch_.targets[target].size()),
          .width = static_cast<std::uint32_t>(batch_.queries.covered().size())};
}

void Scan::run(ItemList targets, const Schedule& /*schedule*/, Counters& counters) const {
  HWY_DYNAMIC_DISPATCH(scan_targets)(batch_, targets, counters);
}

void Scan::run_reference() const {
  for (std::size_t i = 0; i < batch_.scores.size(); ++i) {
    batch_.scores[i] = scan_reference(batch_.scoring, batch_.kind, batch_.queries[i / size()],
                                      batch_.targets[i % size()]);
  }
}

}  // namespace weft::sw
#endif
