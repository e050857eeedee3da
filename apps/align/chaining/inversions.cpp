#include "align/chaining/inversions.hpp"

#include <algorithm>
#include <cstdlib>
#include <numeric>
#include <tuple>

namespace gpualign {
namespace {

/// The maximum distance between an alignment's end and the breakpoint that it is taken to reach.
constexpr Position kSlack = 64;

}  // namespace

/// Finds all pairs on opposite strands that overlap or adjoin, in both the read and the reference.
void InversionFinder::find(std::span<const Placement> placements, int read_length) {
  const auto bases_of = [&](std::size_t i) { return sequenced_bases(placements[i], read_length); };
  const auto consider = [&](std::size_t flank, std::size_t inverted) {
    const Placement& own = placements[flank];
    const Region region{on_strand(bases_of(inverted), own.reverse, read_length),
                        placements[inverted].span};
    const bool is_before =
        own.begin < region.offsets.begin && own.span.begin < region.positions.begin;
    const bool is_after = own.end > region.offsets.end && own.span.end > region.positions.end;
    if (is_before || is_after) inversions_.push_back({flank, inverted, region});
  };

  by_start_.resize(placements.size());
  std::iota(by_start_.begin(), by_start_.end(), 0);
  std::ranges::sort(by_start_, {}, [&](std::size_t i) { return std::pair(bases_of(i), i); });
  inversions_.clear();
  for (auto i = by_start_.begin(); i != by_start_.end(); ++i) {
    const Placement& one = placements[*i];
    const Interval near{one.span.begin - kSlack, one.span.end + kSlack};
    for (auto j = i + 1; j != by_start_.end() && bases_of(*j).begin < bases_of(*i).end + kSlack;
         ++j) {
      const Placement& other = placements[*j];
      if (other.reverse == one.reverse || other.contig != one.contig || !other.span.overlaps(near))
        continue;
      consider(*i, *j);
      consider(*j, *i);
    }
  }
}

std::span<const Inversion> InversionFinder::overlapping(std::span<const Placement> placements,
                                                        int read_length) {
  find(placements, read_length);
  std::erase_if(inversions_, [&](const Inversion& inversion) {
    const Placement& flank = placements[inversion.flank];
    return !inversion.region.offsets.overlaps({flank.begin, flank.end}) &&
           !inversion.region.positions.overlaps(flank.span);
  });
  std::ranges::sort(inversions_, {}, [](const Inversion& inversion) {
    return std::tuple(inversion.flank, inversion.region.offsets.begin, inversion.inverted);
  });
  return inversions_;
}

void InversionFinder::share_adjusted_score(std::span<Placement> placements, int read_length) {
  find(placements, read_length);
  if (inversions_.empty()) return;
  links_.clear();
  for (std::size_t i = 0; i < placements.size(); ++i) links_.push_back({.root = i, .best = i});
  const auto is_near = [](Position a, Position b) { return std::abs(a - b) <= kSlack; };
  std::erase_if(inversions_, [&](const Inversion& inversion) {
    const Placement& flank = placements[inversion.flank];
    const auto& [offsets, positions] = inversion.region;
    const bool left = is_near(flank.end, offsets.begin) && is_near(flank.span.end, positions.begin);
    const bool right =
        is_near(flank.begin, offsets.end) && is_near(flank.span.begin, positions.end);
    links_[inversion.inverted].has_left_flank |= left;
    links_[inversion.inverted].has_right_flank |= right;
    return !left && !right;
  });
  for (const auto& [flank, inverted, region] : inversions_) {
    if (links_[inverted].has_left_flank && links_[inverted].has_right_flank)
      links_[root_of(inverted)].root = root_of(flank);
  }

  for (const std::size_t i : by_start_) {
    Links& group = links_[root_of(i)];
    if (placements[i].adjusted_score > placements[group.best].adjusted_score) group.best = i;
    const Interval bases = sequenced_bases(placements[i], read_length);
    if (bases.begin + bases.end < 2 * group.counted) continue;  // it was found twice
    group.adjusted_score += placements[i].adjusted_score;
    group.counted = bases.end;
  }
  for (std::size_t i = 0; i < placements.size(); ++i) {
    const Links& group = links_[root_of(i)];
    placements[i].adjusted_score =
        static_cast<int>(std::min<std::int64_t>(group.adjusted_score, INT32_MAX)) -
        (i == group.best ? 0 : 1);
  }
}

std::size_t InversionFinder::root_of(std::size_t placement) {
  while (links_[placement].root != placement)
    placement = links_[placement].root = links_[links_[placement].root].root;
  return placement;
}

std::optional<Path::Stretch> stretch_under(const Inversion& inversion, const Path& flank,
                                           Path::Point& from) {
  const Placement& extent = flank.extent();
  const auto& [offsets, positions] = inversion.region;
  const Interval query{offsets.begin - extent.begin, offsets.end - extent.begin};
  const Interval target{positions.begin - extent.span.begin, positions.end - extent.span.begin};
  const auto room_before = [&](const Path::Point& point) {
    return static_cast<int>(std::min(query.begin - point.query, target.begin - point.target));
  };
  const auto still_within = [&](const Path::Point& point) {
    return static_cast<int>(std::max(query.end - point.query, target.end - point.target));
  };
  if (from.query > 0 && room_before(from) < 0) return std::nullopt;
  for (Path::Point next = from;
       room_before(from) > 0 && flank.advance(next, room_before(from)) && room_before(next) >= 0;) {
    from = next;
  }

  // Read bases outside the inversion may be an insertion beside it, but must not be well aligned.
  constexpr Position kLongestInsertion = 5'000;
  constexpr std::int64_t kWellAligned = 80;
  Path::Point end = from;
  std::int64_t lowest = end.score;
  std::int64_t rise = 0;
  while (still_within(end) > 0 && flank.advance(end, still_within(end))) {
    lowest = std::min(lowest, end.score);
    rise = std::max(rise, end.score - lowest);
    const Interval taken{from.query, end.query};
    const Position others = taken.length() - taken.within(query).length();
    if (others > (rise < kWellAligned ? kLongestInsertion : kSlack + query.length() / 4))
      return std::nullopt;
  }
  return Path::Stretch{from, end};
}

}  // namespace gpualign
