// `per_lane`: one alignment in each lane. This file moves pairs into and out of lanes for the
// compaction strategies; lane_sweeps-inl.hpp has the layout and the inner loops.
#include <algorithm>
#include <array>
#include <cstring>
#include <variant>

#include <weft/kernels/smith_waterman/pass.hpp>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "weft/kernels/smith_waterman/per_lane.cpp"
#include <hwy/foreach_target.h>

#include <weft/kernels/smith_waterman/lane_steps-inl.hpp>
#include <weft/kernels/smith_waterman/lane_sweeps-inl.hpp>

HWY_BEFORE_NAMESPACE();
namespace weft::sw::HWY_NAMESPACE {
namespace {

bool wants_plain_scores(const Options& options) {
  return options.mode == Mode::local && options.output == Output::score && !options.band &&
         options.end_bonus == 0 && options.start_bonus.value_or(0) == 0;
}

std::size_t slots_for(const Grid& grid, const Options& options) {
  return options.band ? 2 * std::size_t{*options.band} + 1 : grid.rows() + 1;
}

template <class T>
class PairLanes {
  using C = Cells<T>;
  using Registers = LaneRegisters<T>;

 public:
  static constexpr std::size_t kLanes = C::kLanes;

  /// Whether a pair can start in lanes of type T. To track where an alignment ends, the slot
  /// numbers and the drop-off must fit in a lane, as well as the scores.
  static bool can_hold(const Grid& grid, const Options& options) {
    const std::int64_t last_number =
        Registers::kFirstSlot + slots_for(grid, options) + kStepColumns;
    return C::can_start(grid) &&
           (wants_plain_scores(options) ||
            (last_number <= C::kCeiling && options.drop_off.value_or(0) <= C::kCeiling));
  }

  PairLanes(const Pass& pass, ItemList items)
      : pass_(pass), options_(pass.options), coding_{options_.scoring.is_dna()}, waiting_(items) {
    std::size_t max_columns = 0;
    for (const ItemIndex item : items) {
      const Grid grid(pass.pairs[item], options_);
      max_slots_ = std::max(max_slots_, slots_for(grid, options_));
      max_columns = std::max<std::size_t>(max_columns, grid.columns());
    }
    const std::size_t cells = (max_slots_ + (options_.band ? kSlide : 0)) * kLanes;
    home_ = {pass.scratch.h.of_size<T>(cells), pass.scratch.e.of_size<T>(cells),
             pass.scratch.query.of_size<std::int8_t>(cells), 0};
    window_ = home_;
    if (options_.output == Output::cigar) {
      ring_columns_ = (max_columns / kStepColumns + 1) * kStepColumns;
      decisions_ = pass.scratch.decisions.of_size<std::uint8_t>(ring_columns_ * column_bytes() + 8);
    }
    if (!coding_.dna) profiles_ = {};
  }

  bool waiting() const { return !waiting_.empty(); }

  LaneMask fill(LaneMask free) {
    LaneMask filled = 0;
    for (; free != 0 && waiting(); free &= free - 1, waiting_ = waiting_.subspan(1)) {
      filled |= free & -free;
      if (waiting_.size() > kLanes) anticipate(pass_.pairs[waiting_[kLanes]]);
      const Pair& pair = pass_.pairs[waiting_.front()];
      const Grid grid(pair, options_);
      lanes_[std::countr_zero(free)] = {waiting_.front(), &pair,       grid,
                                        Scale(grid),      Peaks(grid), ring_column_};
    }
    live_ |= filled;
    fit_window();
    if (filled != 0) clear(filled);
    for_each_lane(filled, [&](std::size_t lane) { enter(lane); });
    return filled;
  }

  LaneMask step(LaneMask live) {
    if (plain_) run_unchecked_steps(live);
    if (options_.band) make_room_to_slide();
    for_each_lane(live, [&](std::size_t lane) { feed(lane); });
    transpose_steps<T>(target_steps_, registers_.target.data());
    if (options_.band) transpose_steps<T>(query_steps_, window_.slid(window_.slots).query);
    sweep(live);
    if (options_.band) window_ = window_.slid(kStepColumns);
    if (decisions_ != nullptr) ring_column_ = (ring_column_ + kStepColumns) % ring_columns_;
    pass_.counters.total_lane_steps += kLanes * window_.slots * kStepColumns;

    LaneMask finished = 0;
    for_each_lane(live, [&](std::size_t lane) {
      if (collect(lane)) finished |= LaneMask{1} << lane;
    });
    live_ &= ~finished;
    return finished;
  }

 private:
  using Scale = typename C::Scale;
  static constexpr auto kStep = static_cast<std::int64_t>(kStepColumns);

  /// How many slots a banded window slides before it is copied back to the start of its buffer.
  static constexpr std::size_t kSlide = 8 * kStepColumns;

  struct Lane {
    ItemIndex item = 0;
    const Pair* pair = nullptr;
    Grid grid;
    Scale scale;
    Peaks peaks;
    std::size_t first_ring_column = 0;
    std::int64_t column = 0;  ///< the last column that has been computed
  };

  std::size_t column_bytes() const { return max_slots_ * C::kDecisionBytes; }

  std::int64_t first_row(const Lane& lane, std::int64_t column) const {
    return options_.band ? lane.grid.band_top(column) : 0;
  }

  /// Makes the window as tall as the tallest live pair.
  void fit_window() {
    std::size_t slots = 0;
    for_each_lane(live_, [&](std::size_t lane) {
      slots = std::max(slots, slots_for(lanes_[lane].grid, options_));
    });
    if (slots > window_.slots) blank(window_.slots, slots);
    window_.slots = slots;
  }

  void blank(std::size_t begin, std::size_t end) {
    const Window<T> from = window_.slid(begin);
    const std::size_t cells = (end - begin) * kLanes;
    std::fill_n(from.h, cells, C::kFloor);
    std::fill_n(from.e, cells, C::kFloor);
    std::fill_n(from.query, cells, coding_.query_padding());
  }

  void make_room_to_slide() {
    if (window_.h == home_.slid(kSlide).h) {
      const std::size_t cells = window_.slots * kLanes;
      std::memmove(home_.h, window_.h, cells * sizeof(T));
      std::memmove(home_.e, window_.e, cells * sizeof(T));
      std::memmove(home_.query, window_.query, cells);
      window_ = {home_.h, home_.e, home_.query, window_.slots};
    }
    blank(window_.slots, window_.slots + kStepColumns);
  }

  /// Blanks these lanes of every slot, and leaves the others running.
  void clear(LaneMask lanes) {
    const typename C::D d;
    const hn::Rebind<std::int8_t, decltype(d)> bytes;
    const auto* bits = reinterpret_cast<const std::uint8_t*>(&lanes);
    const auto mask = hn::LoadMaskBits(d, bits);
    const auto byte_mask = hn::LoadMaskBits(bytes, bits);
    const auto floor = C::all(C::kFloor);
    const auto padding = hn::Set(bytes, coding_.query_padding());
    const auto [h, e, query, slots] = window_;
    for (std::size_t at = 0; at < slots * kLanes; at += kLanes) {
      hn::Store(hn::IfThenElse(mask, floor, hn::Load(d, h + at)), d, h + at);
      hn::Store(hn::IfThenElse(mask, floor, hn::Load(d, e + at)), d, e + at);
      hn::Store(hn::IfThenElse(byte_mask, padding, hn::Load(bytes, query + at)), bytes, query + at);
    }
  }

  /// Writes column 0 into a cleared lane.
  void enter(std::size_t number) {
    const Lane& lane = lanes_[number];
    const auto slots = static_cast<std::int64_t>(window_.slots);
    const std::int64_t top = first_row(lane, 0);
    const int open = options_.scoring.gaps().of(1);
    const std::int64_t end = std::min(slots, lane.grid.rows() + 1 - top);
    const Symbol* const symbols = lane.pair->query.data();
    std::int8_t* const query = window_.query + number;
    HWY_UNROLL(4)
    for (std::int64_t slot = std::max<std::int64_t>(0, 1 - top); slot < end; ++slot) {
      query[slot * kLanes] = static_cast<std::int8_t>(symbols[top + slot - 1]);
    }
    for (std::int64_t slot = lane.grid.anchored() ? -top : 0; slot < end; ++slot) {
      const int score = lane.grid.left(top + slot);
      if (lane.scale.value(score) == C::kFloor) break;
      window_.h[slot * kLanes + number] = lane.scale.value(score);
      window_.e[slot * kLanes + number] = lane.scale.value(score - open);
    }
    registers_.best[number] = lane.scale.value(lane.peaks.anywhere.score);
    registers_.above[number] = lane.grid.anchored() ? C::kFloor : registers_.best[number];
    registers_.last_row_best[number] = lane.scale.value(lane.peaks.last_row.score);
  }

  /// A fast path for when only local scores are wanted. No lane needs checking until the next pair
  /// ends, so the steps before then only load symbols and sweep. An overflow stays in its lane's
  /// best score, and is noticed afterwards.
  void run_unchecked_steps(LaneMask live) {
    constexpr std::int64_t kMaxSteps = 64;
    std::int64_t steps = kMaxSteps;
    std::array<const Symbol*, kLanes> next;
    for (LaneMask rest = live; rest != 0; rest &= rest - 1) {
      const Lane& lane = lanes_[std::countr_zero(rest)];
      steps = std::min(steps, (lane.grid.columns() - lane.column - 1) / kStep);
      if (steps <= 0) return;
      next[std::countr_zero(rest)] = lane.pair->target.data() + lane.column;
    }
    for_each_lane(first_lanes(kLanes) & ~live,
                  [&](std::size_t idle) { next[idle] = next[std::countr_zero(live)]; });
    for (std::int64_t column = 0; column < steps * kStep; column += kStep) {
      for (std::size_t lane = 0; lane < kLanes; ++lane) {
        std::memcpy(target_steps_[lane].data(), next[lane] + column, kStepColumns);
      }
      transpose_steps<T>(target_steps_, registers_.target.data());
      sweep(live);
    }
    for_each_lane(live, [&](std::size_t lane) { lanes_[lane].column += steps * kStep; });
    pass_.counters.total_lane_steps += kLanes * window_.slots * steps * kStep;
  }

  /// Loads a lane's symbols and limits for the next step.
  void feed(std::size_t number) {
    const Lane& lane = lanes_[number];
    const std::int64_t left = lane.grid.columns() - lane.column;
    copy_step(lane.pair->target.first(lane.grid.columns()), lane.column, coding_.target_padding(),
              target_steps_[number]);
    registers_.columns_left[number] = static_cast<T>(std::min(left, kStep + 1));
    if (plain_) return;

    const auto slots = static_cast<std::int64_t>(window_.slots);
    if (options_.band) {
      copy_step(lane.pair->query, first_row(lane, lane.column) + slots - 1, coding_.query_padding(),
                query_steps_[number]);
    }
    const std::int64_t last_slot = lane.grid.rows() - first_row(lane, lane.column + 1);
    registers_.last_slot[number] = static_cast<T>(
        Registers::kFirstSlot + std::clamp<std::int64_t>(last_slot, 0, slots + kStep));
    registers_.best_step[number] = registers_.last_row_step[number] = Registers::kNoStep;
  }

  void sweep(LaneMask live) {
    if (coding_.dna) return sweep_with(DnaScorer<T>(options_.scoring));
    const std::size_t first = std::countr_zero(live);
    const Sequence query = lanes_[first].pair->query;
    bool shared = !options_.band;
    for_each_lane(live, [&](std::size_t lane) {
      const Sequence other = lanes_[lane].pair->query;
      shared = shared && other.data() == query.data() && other.size() == query.size();
    });
    if (shared) return sweep_with(MatrixScorer<T, true>(options_.scoring, profiles_, first));
    sweep_with(MatrixScorer<T, false>(options_.scoring, profiles_, first));
  }

  template <class Scorer>
  void sweep_with(const Scorer& scorer) {
    if (plain_) return sweep_scores(window_, scorer, options_.scoring.gaps(), registers_);
    if (decisions_ == nullptr)
      return sweep_ends<false>(window_, scorer, options_, registers_, {}, 0);
    sweep_ends<true>(window_, scorer, options_, registers_,
                     decisions_ + ring_column_ * column_bytes(), column_bytes());
  }

  /// Records what the last step found in a lane, and returns whether its pair has left the lane.
  bool collect(std::size_t number) {
    Lane& lane = lanes_[number];
    if (registers_.best[number] == C::kCeiling) {
      pass_.deferred.push_back(lane.item);
      count_useful(lane);
      return true;
    }
    lane.peaks.anywhere.score = lane.scale.score(registers_.best[number]);
    if (!plain_) note_peaks(number);
    lane.column += kStepColumns;
    if (std::cmp_greater(registers_.columns_left[number], kStepColumns)) return false;

    const auto decisions = [&](std::int64_t row, std::int64_t column) {
      std::size_t ring_column = lane.first_ring_column + column - 1;
      if (ring_column >= ring_columns_) ring_column -= ring_columns_;
      const std::size_t slot = row - first_row(lane, column);
      return typename C::Decisions{
          decisions_ + ring_column * column_bytes() + slot * C::kDecisionBytes, number};
    };
    make_alignment(*lane.pair, options_, lane.peaks, decisions, pass_.alignments[lane.item]);
    count_useful(lane);
    return true;
  }

  void note_peaks(std::size_t number) {
    Lane& lane = lanes_[number];
    if (const T step = registers_.best_step[number]; step != Registers::kNoStep) {
      ScoredCell& peak = lane.peaks.anywhere;
      peak.column = lane.column + 1 + step;
      peak.row =
          first_row(lane, peak.column) + registers_.best_slot[number] - Registers::kFirstSlot;
    }
    if (const T step = registers_.last_row_step[number]; step != Registers::kNoStep) {
      lane.peaks.last_row.column = lane.column + 1 + step;
      lane.peaks.last_row.score = lane.scale.score(registers_.last_row_best[number]);
    }
  }

  void count_useful(const Lane& lane) {
    pass_.counters.useful_lane_steps +=
        std::min(lane.column, lane.grid.columns()) * lane.grid.shape().width;
  }

  Registers registers_{};
  Steps<T> target_steps_{};
  Steps<T> query_steps_{};  ///< the rows that a band is about to reach
  alignas(HWY_MAX_BYTES) Profiles<T> profiles_;
  const Pass& pass_;
  const Options& options_;
  const bool plain_ = wants_plain_scores(options_);
  const Coding coding_;
  ItemList waiting_;
  LaneMask live_ = 0;
  std::array<Lane, kLanes> lanes_;
  Window<T> home_;
  Window<T> window_;
  std::size_t max_slots_ = 0;

  // Traceback decisions are stored in a ring buffer that has more columns than any target.
  std::uint8_t* decisions_ = nullptr;
  std::size_t ring_columns_ = 0;
  std::size_t ring_column_ = 0;
};

template <class T>
void run_at_width(const Pass& pass, ItemList items) {
  std::vector<ItemIndex> held;
  for (const ItemIndex item : items) {
    const bool fits = PairLanes<T>::can_hold(Grid(pass.pairs[item], pass.options), pass.options);
    (fits ? held : pass.deferred).push_back(item);
  }
  if (held.empty()) return;
  PairLanes<T> lanes(pass, held);
  std::visit([&](const auto& compaction) { compaction(lanes); }, pass.schedule.compaction);
}

}  // namespace

void per_lane(const Pass& pass, ItemList items, int bits) {
  if (bits == 8) return run_at_width<std::int8_t>(pass, items);
  if (bits == 16) return run_at_width<std::int16_t>(pass, items);
  run_at_width<std::int32_t>(pass, items);
}

}  // namespace weft::sw::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace weft::sw {
HWY_EXPORT(per_lane);

void run_per_lane(const Pass& pass, ItemList items, int bits) {
  HWY_DYNAMIC_DISPATCH(per_lane)(pass, items, bits);
}
}  // namespace weft::sw
#endif
