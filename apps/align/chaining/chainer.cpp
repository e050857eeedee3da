#include "align/chaining/chainer.hpp"

#include <algorithm>
#include <bit>
#include <optional>

namespace gpualign {
namespace {

constexpr Position kLongestShift = 20'000;  ///< the maximum change of diagonal between two anchors
constexpr std::uint32_t kLookBack = 64;     ///< how many preceding anchors are tried

/// The length of the read's longest tandem repeat, capped at 2^20. Such a repeat may have no
/// anchors, so a chain must be able to cross it in one step. Repeats that lie close together count
/// as one, since errors may have split it.
Position longest_array_of(const TandemRepeats& repeats) {
  constexpr Position kClose = 2'000;
  Position longest = 0;
  for (Interval array; const TandemRepeat& repeat : repeats.all()) {
    if (array.length() == 0 || repeat.bases.begin > array.end + kClose) array = repeat.bases;
    array.end = repeat.bases.end;
    longest = std::max(longest, array.length());
  }
  return std::min<Position>(longest, 1 << 20);
}

/// The score that `next` adds to a chain that ends with `before`, or nullopt if it cannot follow.
/// The cost of a shift of diagonal flattens as the shift grows, so that a chain can cross a
/// structural variant. In a tandem repeat some other diagonal always has a longer match, so a shift
/// costs more there, and an expansion is crossed in a single shift.
std::optional<int> gain(const Anchor& before, const Anchor& next, Position longest_step) {
  const Position in_read = next.offset - before.offset_end();
  const Position in_reference = next.position - before.position_end();
  const auto [least, most] = std::minmax(in_read, in_reference);
  if (next.offset <= before.offset || next.position <= before.position || least <= -next.length ||
      most > longest_step || most - least > kLongestShift) {
    return std::nullopt;
  }
  const Position shift = most - least;
  const Position cost = before.tandem || next.tandem ? std::min(shift / 2, 96 + shift / 64)
                                                     : std::min(shift / 8, 32 + shift / 64);
  const Position unanchored =
      std::min<Position>(least / 128 + std::max<Position>(least - 1'000, 0) / 16, 320);
  return next.length + (least < 0 ? least : -unanchored) - cost -
         static_cast<int>(std::bit_width(std::uint64_t(shift))) / 2;
}

}  // namespace

std::span<const Chain> Chainer::chain(std::span<const Anchor> anchors,
                                      const TandemRepeats& repeats) {
  longest_step_ = kLongestShift + longest_array_of(repeats);

  links_.resize(anchors.size());
  best_in_band_.fill(kNone);
  for (std::uint32_t first = 0; first < anchors.size();) {
    const std::uint32_t end = end_of_cluster(anchors, first);
    link(anchors, std::exchange(first, end), end);
  }
  collect(anchors);
  return chains_;
}

/// A cluster is a run of anchors that could all be in one chain.
std::uint32_t Chainer::end_of_cluster(std::span<const Anchor> anchors, std::uint32_t first) const {
  const Reference& reference = context_.reference();
  Position reach = anchors[first].position_end() + longest_step_;
  Position contig_end = 0;  // sought only once the cluster has a second anchor
  std::uint32_t end = first + 1;
  for (; end < anchors.size(); ++end) {
    const Anchor& anchor = anchors[end];
    if (anchor.reverse != anchors[first].reverse || anchor.position > reach) break;
    if (contig_end == 0)
      contig_end = reference.spans()[reference.contig_at(anchors[first].position)].end;
    if (anchor.position >= contig_end) break;
    reach = std::max(reach, anchor.position_end() + longest_step_);
  }
  return end;
}

/// Finds the best predecessor of each anchor in a cluster. In a tandem repeat, the previous
/// kLookBack anchors cover few bases. The best chains so far near the anchor's diagonal are
/// therefore tried too, and the best that end within each of three distances.
void Chainer::link(std::span<const Anchor> anchors, std::uint32_t first, std::uint32_t end) {
  const std::array distances{kLongestShift / 8, kLongestShift, longest_step_};
  constexpr Position kBandWidth = 16;
  std::array best_within{first, first, first};
  links_[first] = {anchors[first].length, anchors[first].length, kNone, false};
  for (std::uint32_t i = first + 1; i < end; ++i) {
    const Anchor& anchor = anchors[i];
    Link link{anchor.length, 0, kNone, false};
    const auto offer = [&](std::uint32_t j) {
      if (links_[j].score + anchor.length <= link.score) return;
      const std::optional<int> more = gain(anchors[j], anchor, longest_step_);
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
        if (is_in_cluster(near)) offer(before_in_read(anchors, near, anchor.offset));
      }
      for (const std::uint32_t best : best_within)
        offer(before_in_read(anchors, best, anchor.offset));
    }
    link.ceiling = std::max(link.score, links_[i - 1].ceiling);
    links_[i] = link;

    const auto update = [&](std::uint32_t& best, Position distance) {
      if (!is_in_cluster(best) || link.score > links_[best].score ||
          anchor.position - anchors[best].position_end() > distance) {
        best = i;
      }
    };
    update(best_near(anchor.diagonal()), distances.front());
    for (std::size_t k = 0; k < distances.size(); ++k) update(best_within[k], distances[k]);
  }
}

/// Goes a few steps back along a chain, to an anchor that starts before this offset.
std::uint32_t Chainer::before_in_read(std::span<const Anchor> anchors, std::uint32_t last,
                                      int offset) const {
  constexpr int kMaxSteps = 8;
  for (int step = 0; step < kMaxSteps; ++step, last = links_[last].before) {
    if (anchors[last].offset < offset || links_[last].before == kNone) break;
  }
  return last;
}

/// Traces the chains back, starting with the end that scores best. A chain stops at an anchor that
/// a better chain has used.
void Chainer::collect(std::span<const Anchor> anchors) {
  const int least = min_chain_score(context_);
  ends_.clear();
  for (std::uint32_t i = 0; i < links_.size(); ++i) {
    if (links_[i].score >= least) ends_.push_back(i);
  }
  std::ranges::sort(ends_, {}, [&](std::uint32_t i) { return std::pair(-links_[i].score, i); });

  chains_.clear();
  chained_.resize(anchors.size());
  auto free = chained_.end();
  for (const std::uint32_t end : ends_) {
    const auto last = free;
    std::uint32_t i = end;
    for (; i != kNone && !links_[i].used; i = links_[i].before) {
      links_[i].used = true;
      *--free = anchors[i];
    }
    if (free == last) continue;
    const int score =
        links_[end].score -
        (i == kNone ? 0 : links_[i].score + *gain(anchors[i], *free, longest_step_) - free->length);
    if (score >= least) chains_.push_back({{free, last}, score});
  }
}

}  // namespace gpualign
