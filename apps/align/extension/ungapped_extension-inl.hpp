// A step compares one word of bases, and moves on to just past the first mismatch in it. So a true
// locus is crossed in a few steps, and at a false locus the score drops off in a few steps too.
#include "align/extension/ungapped_extension.hpp"

WEFT_KERNEL_BEGIN(gpualign)

struct UngappedExtensionLanes : UngappedExtension {
  /// As many bases as `last_marked_base` can search, with a sentinel beyond them.
  static constexpr int kStepBases = 25;

  /// `left` counts the bases still to compare, and `best_left` those beyond the best score.
  struct State {
    I64 at, shift, leftward, left, best_left, score, best, max_score_drop;
    WEFT_INLINE auto fields() {
      return std::tie(at, shift, leftward, left, best_left, score, best, max_score_drop);
    }
  };

  void anticipate(weft::ItemIndex item) const {
    prefetch(reference + (rays[item].from + rays[item].shift + PackedView::kMargin) / 4);
  }

  WEFT_INLINE State start(U64 item) const {
    const I64 from = per_lane(item, [&](std::uint64_t i) { return rays[i].from; });
    const I64 way = per_lane(item, [&](std::uint64_t i) { return rays[i].to; }) - from;
    const I64 leftward = select(way < 0, I64(-1), 0);
    const I64 length = (way ^ leftward) - leftward;
    return {.at = from + PackedView::kMargin - (leftward & kStepBases),
            .shift = per_lane(item, [&](std::uint64_t i) { return rays[i].shift; }),
            .leftward = leftward,
            .left = length,
            .best_left = length};
  }

  WEFT_INLINE Mask64 step(State& ray, Mask64 live) const {
    const U64 unequal = word(reads, ray.at, live) ^ word(reference, ray.at + ray.shift, live);
    const U64 marks = (unequal | unequal >> 1) & (kLowBitOfEachBase & first_bases(kStepBases));
    const U64 ahead = marks | (first_bases(kStepBases) + 1);
    const Mask64 leftward = ray.leftward < 0;
    const U64 nearest = select(leftward, marks << 2 | 1, ahead & -ahead);
    const I64 place = last_marked_base(nearest);
    const I64 matches = min(select(leftward, I64(kStepBases) - place, place), ray.left);

    const I64 peak = ray.score + matches * scores.match;
    ray.best_left = select(peak > ray.best, ray.left - matches, ray.best_left);
    ray.best = max(ray.best, peak);

    const Mask64 mismatched = (matches < kStepBases) & (matches < ray.left);
    const I64 passed = select(mismatched, matches + 1, matches);
    ray.score = select(mismatched, peak - scores.mismatch, peak);
    ray.max_score_drop = max(ray.max_score_drop, ray.best - ray.score);
    ray.at = ray.at + (passed ^ ray.leftward) - ray.leftward;
    ray.left = ray.left - passed;
    return (ray.left == 0) | (ray.max_score_drop > scores.drop_off);
  }

  WEFT_INLINE void finish(const State& ray, U64 item, Mask64 live) const {
    const Mask64 to_end = (ray.left == 0) & (ray.score + scores.end_bonus > ray.best);
    const auto write = [&](std::uint64_t i, Position beyond, std::int64_t score, std::int64_t dip) {
      reaches[i] = {static_cast<std::int32_t>(std::abs(rays[i].to - rays[i].from) - beyond),
                    static_cast<std::int32_t>(score), static_cast<std::int32_t>(dip)};
    };
    for_each(live, write, item, select(to_end, I64(0), ray.best_left),
             select(to_end, ray.score, ray.best), ray.max_score_drop);
  }

  /// `highest_bit(marks) / 2`, in fewer operations, for marks from 1 to 2^52 - 1. They fit in the
  /// mantissa of 2^53, so the difference is exactly 2 * marks, whose exponent field is 1024 plus
  /// the highest bit.
  WEFT_INLINE static I64 last_marked_base(U64 marks) {
    const F64 base = 0x1p53;
    const F64 doubled = (marks | base.as<std::uint64_t>()).as<double>() - base;
    return (doubled.as<std::uint64_t>() >> 53).as<std::int64_t>() - 512;
  }

  WEFT_INLINE static U64 word(const std::uint8_t* bases, I64 position, Mask64 live) {
    const U64 at = position.as<std::uint64_t>();
    return gather_bytes(bases, (at >> 2).as<std::int64_t>(), live) >> ((at & 3) << 1);
  }
};

WEFT_KERNEL_END
