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

std::vector<float> mapped(const std::vector<double>& numbers, const auto& function) {
  std::vector<float> values(numbers.size());
  std::ranges::transform(numbers, values.begin(),
                         [&](double number) { return static_cast<float>(function(number)); });
  return values;
}

}  // namespace

FeatureEncoding::FeatureEncoding(std::span<const Axis> axes) {
  for (std::size_t axis = 0; axis < axes.size(); ++axis) {
    const auto& [name, values, numbers] = axes[axis];
    if (values.size() < 2) continue;
    std::vector<float> identities(values.size());
    std::iota(identities.begin(), identities.end(), 0.0F);
    features_.push_back({axis, std::move(identities), -1});
    if (numbers.size() < 3) continue;

    std::vector<double> sorted = numbers;
    std::ranges::sort(sorted);
    add_scaled(axis, mapped(numbers, [&](double number) {
                 return std::ranges::lower_bound(sorted, number) - sorted.begin();
               }));
    if (!std::ranges::all_of(numbers, is_a_size)) continue;
    const auto is_a_power = [](double size) {
      return std::has_single_bit(static_cast<std::uint64_t>(size));
    };
    add_scaled(axis, mapped(numbers, is_a_power));
  }
}

void FeatureEncoding::add_scaled(std::size_t axis, std::vector<float> values) {
  const auto [minimum, maximum] = std::ranges::minmax(values);
  if (minimum == maximum) return;
  for (float& value : values) value = (value - minimum) / (maximum - minimum);
  features_.push_back({axis, std::move(values), 0.5});
}

std::vector<double> FeatureEncoding::shares() const {
  std::vector<double> shares(features_.size());
  std::ranges::transform(features_, shares.begin(), [&](const Feature& feature) {
    return 1 / static_cast<double>(std::ranges::count(features_, feature.axis, &Feature::axis));
  });
  const double total = std::reduce(shares.begin(), shares.end());
  for (double& share : shares) share /= total;
  return shares;
}

std::vector<float> FeatureEncoding::encode(const Point& point) const {
  std::vector<float> encoded(features_.size());
  std::ranges::transform(features_, encoded.begin(), [&](const Feature& feature) {
    return point[feature.axis] == kAbsent ? feature.of_absent
                                          : feature.of_value[point[feature.axis]];
  });
  return encoded;
}

}  // namespace weft::tuner
