#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include <weft/core/design.hpp>
#include <weft_designs/space.hpp>

namespace weft::designs {

/// Proposes designs from a space for a weft::Runner to try against its fastest so far: first the
/// default point, then the favourites, and then the points that differ from the fastest in one
/// setting. Pass it as `RunnerSetup::rivals`, with `first()` as `RunnerSetup::design`.
class Rivals {
 public:
  /// Starts from the space's default point.
  explicit Rivals(const Space& space) : Rivals(space, space.default_point(), {}) {}

  Rivals(Space space, const Point& first, std::vector<Point> favourites);

  Design first() const { return proposed_.front().design; }

  std::optional<Design> operator()(const Design& leader, std::size_t nth);

  /// Throws unless the design is `first()` or was proposed by this object.
  const Point& point_of(const Design& design) const;

  const Space& space() const { return space_; }

 private:
  struct Proposal {
    Point point;
    Design design;
  };

  Space space_;
  std::vector<Point> favourites_;
  std::vector<Proposal> proposed_;
};

}  // namespace weft::designs
