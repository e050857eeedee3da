#include "align/long_reads/inversions.hpp"

#include <algorithm>
#include <numeric>
#include <tuple>

namespace gpualign {
namespace {

/// The most bases by which an alignment's end may miss a breakpoint.
constexpr Position kSlack = 64;

}  // namespace

std::span<const Inversion> InversionFinder::find(std::span<const Placement> placements,
                                                 int read_length) {
  const auto bases_of = [&](std::size_t i) { return sequenced_bases(placements[i], read_length); };
  const auto consider = [&](std::size_t flank, std::size_t inverted) {
    const Placement& own = placements[flank];
    const Region region{on_strand(bases_of(inverted), own.reverse, read_length),
                        placements[inverted].span};
    const bool is_before =
        own.begin < region.offsets.begin && own.span.begin < region.positions.begin;
    const bool is_after = own.end > region.offsets.end && own.span.end > region.positions.end;
    const bool overlaps =
        region.offsets.overlaps({own.begin, own.end}) || region.positions.overlaps(own.span);
    if (overlaps && (is_before || is_after)) inversions_.push_back({flank, inverted, region});
  };

  by_start_.resize(placements.size());
  std::iota(by_start_.begin(), by_start_.end(), 0);
  std::ranges::sort(by_start_, {}, bases_of);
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
  std::ranges::sort(inversions_, {}, [](const Inversion& inversion) {
    return std::tuple(inversion.flank, inversion.region.offsets.begin, inversion.inverted);
  });
  return inversions_;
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

  const Position most_others = kSlack + query.length() / 4;
  const auto others = [&](const Path::Point& end) {
    const Interval taken{from.query, end.query};
    return taken.length() - taken.within(query).length();
  };
  Path::Point end = from;
  while (still_within(end) > 0 && flank.advance(end, still_within(end))) {
    if (others(end) > most_others) return std::nullopt;
  }
  return Path::Stretch{from, end};
}

}  // namespace gpualign
