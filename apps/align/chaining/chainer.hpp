// Collinear chaining of a long read's anchors, by dynamic programming.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <utility>

#include "align/chaining/anchor.hpp"
#include "align/chaining/tandem_repeats.hpp"

namespace gpualign {

/// Anchors of one strand and contig, in the order of both the read and the reference.
struct Chain {
  std::span<const Anchor> anchors;
  int score;  ///< the bases that they cover, less a cost for what lies between them
};

/// The minimum score of a chain: about that of two seeds.
constexpr int min_chain_score(const BatchView& batch) { return batch.shape.length() + 12; }

/// Joins a read's anchors into chains. No anchor is in two chains.
class Chainer {
 public:
  /// The anchors must be sorted by strand and position.
  WEFT_PORTABLE Chainer(const BatchView& batch, std::span<const Anchor> anchors,
                        TandemRepeats repeats, ScratchSpace& scratch)
      : batch_(batch),
        anchors_(anchors),
        longest_step_(kLongestShift + longest_array_of(repeats)),
        scratch_(scratch),
        links_(scratch.allocate<Link>(anchors.size())),
        best_in_band_(scratch.filled(kBands, kNone)) {}

  WEFT_PORTABLE std::span<const Chain> chain() {
    for (std::uint32_t first = 0; first < anchors_.size();) {
      const std::uint32_t end = end_of_cluster(first);
      link(std::exchange(first, end), end);
    }
    return collect();
  }

 private:
  static constexpr std::uint32_t kNone = ~std::uint32_t{0};
  static constexpr int kBands = 1024;
  /// The maximum change of diagonal between two anchors.
  static constexpr Position kLongestShift = 20'000;
  static constexpr std::uint32_t kLookBack = 64;  ///< how many preceding anchors are tried

  /// The best chain that ends at an anchor.
  struct Link {
    int score;
    int ceiling;  ///< the maximum `score` of this anchor and of those before it in its cluster
    std::uint32_t before;
    bool used;
  };

  /// The length of the read's longest tandem repeat, capped at 2^20. Such a repeat may have no
  /// anchors, so a chain must be able to cross it in one step. Repeats that lie close together
  /// count as one, since errors may have split it.
  WEFT_PORTABLE static Position longest_array_of(TandemRepeats repeats) {
    constexpr Position kClose = 2'000;
    Position longest = 0;
    for (Interval array; const TandemRepeat& repeat : repeats) {
      if (array.length() == 0 || repeat.span.begin > array.end + kClose) array = repeat.span;
      array.end = repeat.span.end;
      longest = std::max(longest, array.length());
    }
    return std::min<Position>(longest, 1 << 20);
  }

  /// The score that `next` adds to a chain that ends with `before`, or nullopt if it cannot follow.
  /// The cost of a shift of diagonal flattens as the shift grows, so that a chain can cross a
  /// structural variant. In a tandem repeat some other diagonal always has a longer match, so a
  /// shift costs more there, and an expansion is crossed in a single shift.
  WEFT_PORTABLE static std::optional<int> gain(const Anchor& before, const Anchor& next,
                                               Position longest_step) {
    const Position in_read = next.offset - before.offset_end();
    const Position in_reference = next.position - before.position_end();
    const auto [shorter, longer] = std::minmax(in_read, in_reference);
    if (next.offset <= before.offset || next.position <= before.position ||
        shorter <= -next.length || longer > longest_step || longer - shorter > kLongestShift) {
      return std::nullopt;
    }
    const Position shift = longer - shorter;
    const Position cost = before.tandem || next.tandem ? std::min(shift / 2, 96 + shift / 64)
                                                       : std::min(shift / 8, 32 + shift / 64);
    const Position unanchored =
        std::min<Position>(shorter / 128 + std::max<Position>(shorter - 1'000, 0) / 16, 320);
    return next.length + (shorter < 0 ? shorter : -unanchored) - cost -
           weft::significant_bits(shift) / 2;
  }

  /// A cluster is a run of anchors that could all be in one chain.
  WEFT_PORTABLE std::uint32_t end_of_cluster(std::uint32_t first) const {
    Position reach = anchors_[first].position_end() + longest_step_;
    Position contig_end = 0;  // sought only once the cluster has a second anchor
    std::uint32_t end = first + 1;
    for (; end < anchors_.size(); ++end) {
      const Anchor& anchor = anchors_[end];
      if (anchor.reverse != anchors_[first].reverse || anchor.position > reach) break;
      if (contig_end == 0)
        contig_end = batch_.reference.contig_around(anchors_[first].position).end;
      if (anchor.position >= contig_end) break;
      reach = std::max(reach, anchor.position_end() + longest_step_);
    }
    return end;
  }

  /// Finds the best predecessor of each anchor in a cluster. In a tandem repeat, the previous
  /// kLookBack anchors cover few bases. The best chains so far near the anchor's diagonal are
  /// therefore tried too, and the best that end within each of three distances.
  WEFT_PORTABLE void link(std::uint32_t first, std::uint32_t end) {
    const std::array distances{kLongestShift / 8, kLongestShift, longest_step_};
    constexpr Position kBandWidth = 16;
    std::array best_within{first, first, first};
    links_[first] = {anchors_[first].length, anchors_[first].length, kNone, false};
    for (std::uint32_t i = first + 1; i < end; ++i) {
      const Anchor& anchor = anchors_[i];
      Link link{anchor.length, 0, kNone, false};
      const auto offer = [&](std::uint32_t j) {
        if (links_[j].score + anchor.length <= link.score) return;
        const std::optional<int> more = gain(anchors_[j], anchor, longest_step_);
        if (more && links_[j].score + *more > link.score)
          link = {links_[j].score + *more, 0, j, false};
      };
      const auto best_near = [&](Position diagonal) -> std::uint32_t& {
        return best_in_band_[std::uint64_t(diagonal) / kBandWidth % kBands];
      };
      const auto is_in_cluster = [&](std::uint32_t j) { return first <= j && j < i; };

      std::uint32_t j = i;
      for (; j > first && i - j < kLookBack && links_[j - 1].ceiling + anchor.length > link.score;
           --j)
        offer(j - 1);
      if (i - j == kLookBack) {
        for (const Position step : {-kBandWidth, Position{0}, kBandWidth}) {
          const std::uint32_t near = best_near(anchor.diagonal() + step);
          if (is_in_cluster(near)) offer(before_in_read(near, anchor.offset));
        }
        for (const std::uint32_t best : best_within) offer(before_in_read(best, anchor.offset));
      }
      link.ceiling = std::max(link.score, links_[i - 1].ceiling);
      links_[i] = link;

      const auto update = [&](std::uint32_t& best, Position distance) {
        if (!is_in_cluster(best) || link.score > links_[best].score ||
            anchor.position - anchors_[best].position_end() > distance) {
          best = i;
        }
      };
      update(best_near(anchor.diagonal()), distances.front());
      for (std::size_t k = 0; k < distances.size(); ++k) update(best_within[k], distances[k]);
    }
  }

  /// Goes a few steps back along a chain, to an anchor that starts before this offset.
  WEFT_PORTABLE std::uint32_t before_in_read(std::uint32_t last, int offset) const {
    constexpr int kMaxSteps = 8;
    for (int step = 0; step < kMaxSteps; ++step, last = links_[last].before) {
      if (anchors_[last].offset < offset || links_[last].before == kNone) break;
    }
    return last;
  }

  /// Traces the chains back, starting with the end that scores best. A chain stops at an anchor
  /// that a better chain has used.
  WEFT_PORTABLE std::span<const Chain> collect() {
    const int min_score = min_chain_score(batch_);
    ScratchVector<std::uint32_t> ends(scratch_, links_.size());
    for (std::uint32_t i = 0; i < links_.size(); ++i) {
      if (links_[i].score >= min_score) ends.push_back(i);
    }
    ranges::sort(ends, {}, [&](std::uint32_t i) { return std::pair(-links_[i].score, i); });

    ScratchVector<Chain> chains(scratch_);
    auto free = scratch_.allocate<Anchor>(anchors_.size()).end();
    for (const std::uint32_t end : ends) {
      const auto last = free;
      std::uint32_t i = end;
      for (; i != kNone && !links_[i].used; i = links_[i].before) {
        links_[i].used = true;
        *--free = anchors_[i];
      }
      if (free == last) continue;
      const int score =
          links_[end].score -
          (i == kNone ? 0
                      : links_[i].score + *gain(anchors_[i], *free, longest_step_) - free->length);
      if (score >= min_score) chains.push_back({{free, last}, score});
    }
    return chains.span();
  }

  const BatchView& batch_;
  const std::span<const Anchor> anchors_;
  const Position longest_step_;  ///< the maximum distance between two chained anchors
  ScratchSpace& scratch_;
  const std::span<Link> links_;
  /// For each band of 16 diagonals, the anchor at which the best recent chain ends.
  const std::span<std::uint32_t> best_in_band_;
};

}  // namespace gpualign
