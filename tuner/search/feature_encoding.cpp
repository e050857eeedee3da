#include "tuner/search/feature_encoding.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <numeric>
#include <utility>

namespace weft::tuner {
namespace {

bool is_a_size(double number) {
  return number >= 1 && number < 1e15 && number == std::floor(number);
}

std::vector<float> graded(const std::vector<double>& numbers, const auto& grade) {
  std::vector<float> grades(numbers.size());
  std::ranges::transform(numbers, grades.begin(),
                         [&](double number) { return static_cast<float>(grade(number)); });
  return grades;
}

}  // namespace

Facets::Facets(std::span<const Axis> axes) {
  for (std::size_t axis = 0; axis < axes.size(); ++axis) {
    const auto& [name, values, numbers] = axes[axis];
    if (values.size() < 2) continue;
    std::vector<float> identities(values.size());
    std::iota(identities.begin(), identities.end(), 0.0F);
    facets_.push_back({axis, std::move(identities), -1});
    if (numbers.size() < 3) continue;

    std::vector<double> sorted = numbers;
    std::ranges::sort(sorted);
    add_graded(axis, graded(numbers, [&](double number) {
                 return std::ranges::lower_bound(sorted, number) - sorted.begin();
               }));
    if (!std::ranges::all_of(numbers, is_a_size)) continue;
    const auto is_a_power = [](double size) {
      return std::has_single_bit(static_cast<std::uint64_t>(size));
    };
    add_graded(axis, graded(numbers, is_a_power));
  }
}

void Facets::add_graded(std::size_t axis, std::vector<float> grades) {
  const auto [least, most] = std::ranges::minmax(grades);
  if (least == most) return;
  for (float& grade : grades) grade = (grade - least) / (most - least);
  facets_.push_back({axis, std::move(grades), 0.5});
}

std::vector<double> Facets::shares() const {
  std::vector<double> shares(facets_.size());
  std::ranges::transform(facets_, shares.begin(), [&](const Facet& facet) {
    return 1 / static_cast<double>(std::ranges::count(facets_, facet.axis, &Facet::axis));
  });
  const double total = std::reduce(shares.begin(), shares.end());
  for (double& share : shares) share /= total;
  return shares;
}

std::vector<float> Facets::place_of(const Point& point) const {
  std::vector<float> place(facets_.size());
  std::ranges::transform(facets_, place.begin(), [&](const Facet& facet) {
    return point[facet.axis] == kAbsent ? facet.of_absent : facet.of_value[point[facet.axis]];
  });
  return place;
}

}  // namespace weft::tuner
