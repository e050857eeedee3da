#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <vector>

#include <weft/core/clock.hpp>
#include <weft/cpu/plan.hpp>

namespace weft {

/// A record of the items that `execute` gave a kernel, from which the machine model
/// (select/model.hpp) predicts run times. It is not thread-safe.
struct ShapeLog {
  static constexpr std::size_t kMaxShapes = 1 << 16;

  /// Of the first items, up to kMaxShapes; empty if sizes are not known beforehand.
  std::vector<Shape> shapes;
  std::size_t items = 0;
  Plan::Costs costs;
  double seconds = 0;         ///< in `execute`
  double kernel_seconds = 0;  ///< the part of that time that was not binning or balancing

  /// Adds its own lifetime to one of the times of `log`, unless that is null.
  class Timer {
   public:
    Timer(ShapeLog* log, double ShapeLog::* time)
        : total_(log == nullptr ? nullptr : &(log->*time)), start_(log == nullptr ? 0 : now()) {}
    Timer(const Timer&) = delete;
    Timer& operator=(const Timer&) = delete;
    ~Timer() {
      if (total_ != nullptr) *total_ += now() - start_;
    }

   private:
    double* total_;
    double start_;
  };

  void add(std::size_t count, std::span<const Shape> seen, const Plan::Costs& stated) {
    seen = seen.first(std::min(seen.size(), kMaxShapes - shapes.size()));
    shapes.insert(shapes.end(), seen.begin(), seen.end());
    items += count;
    costs = stated;
  }
};

}  // namespace weft
