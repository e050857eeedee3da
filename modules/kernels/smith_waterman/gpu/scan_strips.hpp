// The cells of a scan that one lane holds: a column of each of two strips, in the low and the high
// halves of its registers. With clamp(x) keeping x from 0 to kScanCeiling, ../scan.hpp's recurrence
// is computed as
//
//   M(i, j) = clamp(H(i-1, j-1) + s(i, j))
//   H(i, j) = max(M(i, j), T(i-1, j), T(i, j-1))                          gapless: H = M
//   T(i, j) = clamp(max(M(i, j) - open, T(i-1, j), T(i, j-1)) - extend)
//
//                      lane 0                      lane 1
//                      low strip    high strip     low strip    high strip
//   register 0         row 0        row R          row 2R       row 3R
//   register R - 1     row R - 1    row 2R - 1     row 3R - 1   row 4R - 1
//   step, if gapped    k            k - 1          k - 2        k - 3
//
// Without gaps a cell needs only the column before it, so all strips are at the same step.
//
// A value x is held as the half-precision number x / 256. All sums are then exact, and the GPU's
// saturating addition, which keeps its result from 0 to 1, clamps at no cost. The sums also leave
// the integer pipeline to the maxima. Those can compare the bits as integers, since at most one
// operand is negative.
#pragma once

#include <array>

#include <weft/cuda/teams.hpp>
#include <weft/kernels/smith_waterman/gpu/halves.hpp>
#include <weft/kernels/smith_waterman/gpu/scan_pass.hpp>

namespace weft::sw::gpu {

WEFT_DEVICE Halves add_floats(Halves a, Halves b) {
  return same_bits<Halves>(__hadd2(same_bits<__half2>(a), same_bits<__half2>(b)));
}

WEFT_DEVICE Halves add_and_clamp(Halves a, Halves b) {
  return same_bits<Halves>(__hadd2_sat(same_bits<__half2>(a), same_bits<__half2>(b)));
}

/// Undoes scan_value in each half. Half-precision numbers from 4 to 8 are 1 / 256 apart, so the
/// bits of 4 + x / 256 are those of 4, plus x.
WEFT_DEVICE Halves to_integers(Halves values) {
  constexpr Halves kFour = both(0x4400);
  return add_floats(values, kFour) - kFour;
}

/// One lane's scores against each symbol. In shared memory, the quads of kProfileLanes lanes
/// alternate, so each of those lanes keeps to its own four banks, whichever symbol it looks up.
template <int kRows>
struct LaneProfile {
  static constexpr unsigned kQuads = kRows / 4;
  static constexpr unsigned kStride = kQuads * kProfileLanes * sizeof(Quad);  ///< for a symbol

  unsigned first_byte;

  WEFT_DEVICE Quad& at(unsigned symbol, unsigned quad) const {
    const unsigned byte = first_byte + symbol * kStride;
    return reinterpret_cast<Quad*>(cuda::shared_memory<std::byte>() + byte)[quad * kProfileLanes];
  }

  WEFT_DEVICE std::array<Halves, kRows> scores(ScanStep step, unsigned column) const {
    const unsigned symbol = permute(step & ~kLastStep, 0, 0x4440 + column);
    std::array<Halves, kRows> words;
    WEFT_UNROLL
    for (unsigned i = 0; i < kQuads; ++i) {
      const Quad quad = at(symbol, i);
      WEFT_UNROLL
      for (unsigned j = 0; j < 4; ++j) words[4 * i + j] = quad[j];
    }
    return words;
  }
};

/// How a lane's two strips get the values of the row above each: the low strip from the lane
/// before, and the high strip from the low one. A strip that starts a query gets zeros.
class StripLinks {
 public:
  WEFT_DEVICE StripLinks(cuda::SubWarp team, Strip low, Strip high)
      : team_(team), starts_((low.continues ? 0 : 0x00FF) | (high.continues ? 0 : 0xFF00)) {}

  /// Returns the `value` of the lane before, or in the first lane `edge`. Leaves `value` in `edge`.
  WEFT_DEVICE std::uint32_t pass_on(std::uint32_t value, std::uint32_t& edge) const {
    const std::uint32_t shifted = team_.shift(value);
    const std::uint32_t received = team_.lane() == 0 ? edge : shifted;
    edge = value;
    return received;
  }

  /// Returns half number `half` of `received` for the low strip, and the low half of `last_row` for
  /// the high strip.
  WEFT_DEVICE Halves above(std::uint32_t received, unsigned half, Halves last_row) const {
    constexpr unsigned kZeros =
        0xDDDD;  // the sign of the low half of `last_row`, which is never set
    const unsigned selector = 0x5410 + 0x22 * half;
    return permute(received, last_row, (selector & ~starts_) | (kZeros & starts_));
  }

 private:
  cuda::SubWarp team_;
  unsigned starts_;  ///< masks a selector's digits for each strip that starts a query
};

template <int kRows>
class GaplessStrips {
 public:
  /// The two of the lane's rows whose scores share a word of its profile.
  static constexpr std::array<int, 2> rows_in_word(int word) { return {word, kRows + word}; }

  WEFT_DEVICE explicit GaplessStrips(ScanGaps /*gaps*/) {}

  /// Sweeps one step, and raises `best` to its highest M. In the team's first lane `edge` has what
  /// the pass before left for this step, and in the last lane it gets what the next pass needs.
  WEFT_DEVICE void advance(LaneProfile<kRows> profile, const StripLinks& links, ScanStep step,
                           ScanStep /*step_before*/, Quad& edge, Halves& best) {
    WEFT_UNROLL
    for (unsigned column = 0; column < kColumnsInStep; ++column) {
      const std::array<Halves, kRows> scores = profile.scores(step, column);
      const Halves corner = links.above(links.pass_on(h_.back(), edge[column]), 1, h_.back());
      WEFT_UNROLL
      for (int i = kRows - 1; i >= 0; --i) {
        h_[i] = add_and_clamp(i > 0 ? h_[i - 1] : corner, scores[i]);
        if (i % 2 == 0) best = max3(h_[i], h_[i + 1], best);
      }
    }
  }

 private:
  std::array<Halves, kRows> h_{};
};

template <int kRows>
class GappedStrips {
 public:
  static constexpr std::array<int, 2> rows_in_word(int word) { return {2 * word, 2 * word + 1}; }

  WEFT_DEVICE explicit GappedStrips(ScanGaps gaps) : gaps_(gaps) {}

  /// As in GaplessStrips, but the high strip sweeps `step_before`, and `edge` gets what the next
  /// pass needs for the step before that.
  WEFT_DEVICE void advance(LaneProfile<kRows> profile, const StripLinks& links, ScanStep step,
                           ScanStep step_before, Quad& edge, Halves& best) {
    // No gap may reach the next target. In a target's last step the fourth column is padding, and
    // the third is at most the target's last, whose gaps lead to no M. So T is made 0 in both.
    constexpr Halves kWholeCeiling = both(scan_value(-kScanCeiling));
    const Halves ending = permute(step, step_before, 0xFFBB);  // each kLastStep, as a mask
    const Halves extend_at_end = (kWholeCeiling & ending) | (gaps_.extend & ~ending);
    WEFT_UNROLL
    for (unsigned column = 0; column < kColumnsInStep; ++column) {
      const std::array<Halves, kRows> low = profile.scores(step, column);
      const std::array<Halves, kRows> high = profile.scores(step_before, column);
      const Halves extend = column < kColumnsInStep - 2 ? gaps_.extend : extend_at_end;
      const std::uint32_t received =
          links.pass_on(permute(last_h_[column], last_t_[column], 0x7632), edge[column]);
      const auto match = [&](int i, Halves diagonal) {
        const unsigned selector = i % 2 == 0 ? 0x5410 : 0x7632;
        return add_and_clamp(diagonal, permute(low[i / 2], high[(kRows + i) / 2], selector));
      };
      Halves m = match(0, corner_);
      corner_ = links.above(received, 0, last_h_[column]);
      Halves t = links.above(received, 1, last_t_[column]);
      WEFT_UNROLL
      for (int i = 0; i < kRows; ++i) {
        // The next row reads this row's H before it is replaced, so H can stay in its register.
        const Halves m_below = i + 1 < kRows ? match(i + 1, h_[i]) : 0;
        h_[i] = max3(m, t, t_[i]);
        t_[i] = t = add_and_clamp(max3(add_floats(m, gaps_.open), t, t_[i]), extend);
        if (i % 2 == 0) best = max3(m, m_below, best);
        m = m_below;
      }
      last_h_[column] = h_.back();
      last_t_[column] = t;
    }
  }

 private:
  ScanGaps gaps_;
  std::array<Halves, kRows> h_{};
  std::array<Halves, kRows> t_{};
  Halves corner_ = 0;  ///< H of the row above the first

  // The last row, in each column of the latest step.
  std::array<Halves, kColumnsInStep> last_h_{};
  std::array<Halves, kColumnsInStep> last_t_{};
};

}  // namespace weft::sw::gpu
