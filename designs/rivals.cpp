#include <weft_designs/rivals.hpp>

#include <algorithm>
#include <random>
#include <utility>

#include <weft/core/error.hpp>

namespace weft::designs {

Rivals::Rivals(Space space, const Point& first, std::vector<Point> favourites)
    : space_(std::move(space)),
      favourites_(std::move(favourites)),
      proposed_{{first, space_.design_at(first)}} {}

std::optional<Design> Rivals::operator()(const Design& leader, std::size_t nth) {
  const Point centre = point_of(leader);
  std::vector<Point> points = space_.neighbours(centre);
  std::ranges::shuffle(points, std::mt19937(std::mt19937::default_seed));
  points.insert(points.begin(), favourites_.begin(), favourites_.end());
  std::erase(points, space_.default_point());
  points.insert(points.begin(), space_.default_point());
  std::erase(points, centre);
  if (points.empty()) return std::nullopt;

  const Point& point = points[nth % points.size()];
  const auto known = std::ranges::find(proposed_, point, &Proposal::point);
  if (known != proposed_.end()) return known->design;
  proposed_.push_back({point, space_.design_at(point)});
  return proposed_.back().design;
}

const Point& Rivals::point_of(const Design& design) const {
  const auto known = std::ranges::find(proposed_, design, &Proposal::design);
  if (known == proposed_.end())
    throw Error("{} is not a design that these rivals have proposed", design.name);
  return known->point;
}

}  // namespace weft::designs
