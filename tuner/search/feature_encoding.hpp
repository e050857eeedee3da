#pragma once

#include <span>
#include <vector>

#include "tuner/search/search_space.hpp"

namespace weft::tuner {

/// Encodes a point of a search space as a vector of numbers, for measuring distances. Each
/// parameter gives up to three features: which value it has, that value's rank in numeric order,
/// and whether it is a power of two. The last matters because the sizes of warps, vectors and cache
/// lines are powers of two.
class FeatureEncoding {
 public:
  explicit FeatureEncoding(std::span<const Axis> axes);

  /// Returns the point's value of each feature.
  std::vector<float> encode(const Point& point) const;

  /// Returns each feature's share of the total weight, before any trial. The shares add up to 1.
  /// Each parameter has an equal share, which is split equally among its features.
  std::vector<double> shares() const;

  /// Returns the squared distance between two values of one feature, capped at 1.
  static float squared_distance(float a, float b) {
    const float square = (a - b) * (a - b);
    return square < 1 ? square : 1;
  }

 private:
  struct Feature {
    std::size_t axis;
    std::vector<float> of_value;  ///< indexed by the axis's values
    float of_absent;              ///< for a point that lacks the parameter
  };

  /// Adds a feature with these values, scaled to the range 0 to 1, unless they are all equal.
  void add_scaled(std::size_t axis, std::vector<float> values);

  std::vector<Feature> features_;
};

}  // namespace weft::tuner
