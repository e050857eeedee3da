#include "align/long_reads/chainer.hpp"

#include <algorithm>
#include <bit>
#include <functional>
#include <optional>
#include <tuple>

#include "align/hash.hpp"

namespace gpualign {
namespace {

constexpr Position kLongestStep = 20'000;  ///< from one anchor to the next, along either sequence
constexpr Position kLongestUnanchored = 5'000;  ///< along both
constexpr std::uint32_t kLookBack = 64;         ///< anchors
constexpr int kCellBases = 16;

/// What an anchor adds to a chain that ends with another. The cost of a shift of diagonal flattens,
/// so that a structural variant is crossed.
std::optional<int> gain(const Anchor& before, const Anchor& next) {
  const Position in_read = next.offset - before.offset_end();
  const Position in_reference = next.position - before.position_end();
  const auto [least, most] = std::minmax(in_read, in_reference);
  if (next.offset <= before.offset || next.position <= before.position || least <= -next.length ||
      least > kLongestUnanchored || most > kLongestStep || least * most > kMostGapCells) {
    return std::nullopt;
  }
  const Position shift = most - least;
  const Position cost = std::min(shift / 8, 32 + shift / 64) +
                        static_cast<int>(std::bit_width(std::uint64_t(shift))) / 2;
  return next.length + (least < 0 ? least : -least / 128) - cost;
}

}  // namespace

std::span<const Chain> Chainer::chain(ReadIndex read, std::span<const Anchor> anchors) {
  link(anchors);
  collect(anchors);
  select(read);
  return chains_;
}

/// A cluster is a run of anchors that could all be in one chain. In a tandem repeat the look back
/// is soon spent, so the cluster's best chain so far is always tried too.
void Chainer::link(std::span<const Anchor> anchors) {
  const Reference& reference = context_.reference();
  links_.resize(anchors.size());
  std::uint32_t first = 0;
  std::uint32_t best = 0;
  Position reach = 0;
  Position contig_end = 0;  // sought only once the cluster has a second anchor
  for (std::uint32_t i = 0; i < anchors.size(); ++i) {
    const Anchor& anchor = anchors[i];
    const bool apart =
        i == 0 || anchor.reverse != anchors[first].reverse || anchor.position > reach;
    if (!apart && contig_end == 0)
      contig_end = reference.spans()[reference.contig_at(anchors[first].position)].end;
    if (apart || anchor.position >= contig_end) {
      first = best = i;
      reach = contig_end = 0;
    }
    reach = std::max(reach, anchor.position_end() + kLongestStep);

    Link link{anchor.length, 0, kNone, false};
    const auto offer = [&](std::uint32_t j) {
      const std::optional<int> more = gain(anchors[j], anchor);
      if (more && links_[j].score + *more > link.score)
        link = {links_[j].score + *more, 0, j, false};
    };
    for (std::uint32_t j = i; j > first && i - j < kLookBack; --j) {
      if (links_[j - 1].ceiling + anchor.length <= link.score) break;
      offer(j - 1);
    }
    if (best < i) offer(best);
    link.ceiling = i == first ? link.score : std::max(link.score, links_[i - 1].ceiling);
    links_[i] = link;
    if (link.score > links_[best].score ||
        anchor.position - anchors[best].position_end() > kLongestUnanchored) {
      best = i;
    }
  }
}

/// From the best end down. A chain stops at an anchor that a better one has used.
void Chainer::collect(std::span<const Anchor> anchors) {
  const int least = context_.index().shape().length() + 12;  // about two seeds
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
    const int score = links_[end].score -
                      (i == kNone ? 0 : links_[i].score + *gain(anchors[i], *free) - free->length);
    if (score >= least) chains_.push_back({{free, last}, score, score - least / 2});
  }
}

std::span<std::uint32_t> Chainer::cells_of(const Anchor& first, const Anchor& last,
                                           int read_length) {
  const int begin = first.reverse ? read_length - last.offset_end() : first.offset;
  const int end = first.reverse ? read_length - first.offset : last.offset_end();
  return {&owners_[begin / kCellBases], &owners_[(end - 1) / kCellBases] + 1};
}

/// A chain leads if better ones left most of its bases free. It takes those near its anchors: a
/// long stretch with none may be an inversion, and have a chain of its own. Chains on ALT
/// contigs come last, so that they never displace those on the primary assembly.
void Chainer::select(ReadIndex read) {
  constexpr int kHole = 400;
  constexpr int kMostRivals = 5;
  constexpr int kLuck = 60;  // what the errors of a read can take from its true chain
  const int length = context_.length(read);
  const std::uint64_t tie_break = context_.tie_break(read);
  std::ranges::sort(chains_, {}, [&](const Chain& chain) {
    const Anchor& first = chain.anchors.front();
    return std::tuple(-chain.score, hash_with(tie_break, first.diagonal()), &first);
  });
  chains_.resize(std::min<std::size_t>(chains_.size(), 256 + length / 128));
  const Reference& reference = context_.reference();
  const auto is_alt = [&](const Chain& chain) {
    return reference.has_alts() &&
           reference.is_alt(reference.contig_at(chain.anchors.front().position));
  };
  if (reference.has_alts()) std::ranges::stable_partition(chains_, std::not_fn(is_alt));
  owners_.assign(length / kCellBases + 1, kNone);
  leaders_.clear();

  std::size_t kept = 0;
  for (const Chain& chain : chains_) {
    const std::span cells = cells_of(chain.anchors.front(), chain.anchors.back(), length);
    if (2 * std::ranges::count(cells, kNone) > std::ssize(cells)) {
      const Anchor* before = &chain.anchors.front();
      for (const Anchor& anchor : chain.anchors) {
        if (anchor.offset - before->offset_end() > kHole) before = &anchor;
        std::ranges::replace(cells_of(*std::exchange(before, &anchor), anchor, length), kNone,
                             static_cast<std::uint32_t>(leaders_.size()));
      }
      leaders_.push_back({kept});
      chains_[kept++] = chain;
      continue;
    }
    Leader& leader = leaders_[std::ranges::min(cells)];
    Chain& led = chains_[leader.chain];
    const bool close = chain.score >= std::min(led.score * 4 / 5, led.score - kLuck);
    if (close && leader.rivals++ < kMostRivals) {
      chains_[kept++] = chain;
    } else if (is_alt(chain) == is_alt(led)) {
      led.lead = std::min(led.lead, led.score - chain.score);
    }
  }
  chains_.resize(kept);
}

}  // namespace gpualign
