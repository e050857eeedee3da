#pragma once

#include <cstdint>
#include <cstring>
#include <span>
#include <tuple>

#include <weft/cpu/lane_work.hpp>

#include "align/index/packed_bases.hpp"

namespace gpualign {

/// One direction of an extension. It compares the read bases from `from` towards `to`, which may be
/// the lower or the higher position, with the reference bases `shift` positions further on.
struct Ray {
  Position from = 0;
  Position to = 0;
  Position shift = 0;
  std::int32_t end_bonus = 0;  ///< favours reaching the ray's end, and is not part of the score
};

/// The prefix of a ray that scores highest; the shortest one, if several do.
struct Reach {
  std::int32_t length = 0;
  std::int32_t score = 0;
  std::int32_t max_score_drop = 0;  ///< the largest drop below the best score so far

  bool operator==(const Reach&) const = default;
};

struct UngappedScores {
  int match = 1;
  int mismatch = 4;
  int drop_off = 20;  ///< the extension stops once the score has dropped by more than this
};

/// Extends along a ray with no gaps, until it ends or the score drops off. A step compares one word
/// of bases, and moves on to just past the first mismatch in it. So a true locus is crossed in a
/// few steps, and at a false locus the score drops off in a few steps too.
struct RayExtension : weft::LaneKernel<Ray, Reach> {
  static constexpr int kOperationsPerStep = 40;
  static constexpr int kBytesPerStep = 16;

  /// As many bases as `last_marked_base` can search, with a sentinel beyond them.
  static constexpr int kStepBases = 25;

  PackedView reads;
  PackedView reference;
  UngappedScores scores;

  /// `left` counts the bases still to compare, and `best_left` those beyond the best score.
  /// `leftward` is -1 or 0.
  template <class L>
  struct State {
    L::I64 at, shift;
    L::I32 leftward, end_bonus, length, left, best_left, score, best, max_score_drop;
  };

  void anticipate(const Ray& ray) const {
    __builtin_prefetch(reference.bytes + (ray.from + ray.shift + PackedView::kMargin) / 4);
  }

  template <class L>
  constexpr State<L> start(auto ray) const {
    const auto [from, to, shift, end_bonus] = ray;
    const auto way = convert<std::int32_t>(to - from);
    const auto leftward = way >> 31;
    const auto at = from + +PackedView::kMargin - convert<Position>(leftward & +kStepBases);
    return {at, shift, leftward, end_bonus, abs(way), abs(way), abs(way)};
  }

  /// A lane never leaves its ray, even if it goes on after it is done. So all its loads are valid.
  template <class L>
  constexpr auto step(State<L>& ray) const {
    const auto unequal = word(reads, ray.at) ^ word(reference, ray.at + ray.shift);
    const auto marks = (unequal | unequal >> 1) & (kLowBitOfEachBase & first_bases(kStepBases));
    const auto ahead = marks | (first_bases(kStepBases) + 1);
    const auto leftward = ray.leftward < 0;
    const auto place = last_marked_base(select(leftward, marks << 2 | 1, ahead & -ahead));
    const auto matches = min(select(leftward, +kStepBases - place, place), ray.left);

    const auto peak = ray.score + matches * scores.match;
    ray.best_left = select(peak > ray.best, ray.left - matches, ray.best_left);
    ray.best = max(ray.best, peak);

    const auto mismatched = matches < +kStepBases && matches < ray.left;
    const auto passed = select(mismatched, matches + 1, matches);
    ray.score = select(mismatched, peak - scores.mismatch, peak);
    ray.max_score_drop = max(ray.max_score_drop, ray.best - ray.score);
    ray.at += convert<Position>((passed ^ ray.leftward) - ray.leftward);
    ray.left -= passed;
    return ray.left == 0 || ray.max_score_drop > scores.drop_off;
  }

  template <class L>
  constexpr auto finish(const State<L>& ray) const {
    const auto to_end = ray.left == 0 && ray.score + ray.end_bonus > ray.best;
    return std::tuple(ray.length - select(to_end, 0, ray.best_left),
                      select(to_end, ray.score, ray.best), ray.max_score_drop);
  }

  /// The definition, base by base.
  Reach scalar(const Ray& ray) const;

  /// `highest_bit(marks) / 2`, in fewer operations, for marks from 1 to 2^52 - 1. They fit in the
  /// mantissa of 2^53, so the difference is exactly 2 * marks, whose exponent field is 1024 plus
  /// the highest bit.
  static constexpr auto last_marked_base(const auto& marks) {
    constexpr Word kBitsOfBase = Word{1023 + 53} << 52;
    const auto doubled = reinterpret<double>(marks | +kBitsOfBase) - 0x1p53;
    return convert<std::int32_t>(reinterpret<Word>(doubled) >> 53) - 512;
  }

  /// The bases from `position` on, where position 0 is the start of the margin.
  template <class B>
  static constexpr auto word(PackedView bases, const weft::lanes::Value<Position, B>& position) {
    const auto load = [&](Word offset) {
      const std::uint8_t* const first = bases.bytes + offset;
      if constexpr (B::kLanes == 1) {  // a GPU loads only aligned words
        const auto skew = static_cast<unsigned>(reinterpret_cast<std::uintptr_t>(first) % 8);
        const auto* const words = reinterpret_cast<const Word*>(first - skew);
        return words[0] >> 8 * skew | words[1] << 1 << (63 - 8 * skew);
      } else {
        Word bits = 0;
        std::memcpy(&bits, first, sizeof bits);
        return bits;
      }
    };
    const auto at = reinterpret<Word>(position);
    return per_lane(load, at >> 2) >> ((at & 3) << 1);
  }
};

struct UngappedExtension : weft::LaneWork<RayExtension> {
  constexpr UngappedExtension(PackedView reads, PackedView reference, UngappedScores scores,
                              std::span<const Ray> rays, std::span<Reach> reaches)
      : LaneWork({.reads = reads, .reference = reference, .scores = scores}, rays, reaches) {}
};

}  // namespace gpualign
