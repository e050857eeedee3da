#pragma once

#include <span>
#include <vector>

#include "tuner/search/search_space.hpp"

namespace weft::tuner {

/// The ways in which two points can differ. Each parameter gives up to three: whether its values
/// are the same, how far apart they lie in order, and whether each is a power of two. Hardware
/// cares about the last, because of the sizes of warps, vectors and cache lines.
class Facets {
 public:
  explicit Facets(std::span<const Axis> axes);

  /// A coordinate for each facet.
  std::vector<float> place_of(const Point& point) const;

  /// They add up to 1. Each parameter has an equal share, which its facets split.
  std::vector<double> shares() const;

  /// Along one facet, from 0 to 1.
  static float gap(float a, float b) {
    const float square = (a - b) * (a - b);
    return square < 1 ? square : 1;
  }

 private:
  struct Facet {
    std::size_t axis;
    std::vector<float> of_value;
    float of_absent;
  };

  /// Adds one, unless all the grades are equal.
  void add_graded(std::size_t axis, std::vector<float> grades);

  std::vector<Facet> facets_;
};

}  // namespace weft::tuner
