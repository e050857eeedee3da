#pragma once

#include <fmt/core.h>

#include <cstddef>
#include <string>
#include <utility>

#include <weft_designs/language/place.hpp>
#include <weft_designs/limits.hpp>

namespace weft::designs {

/// Limits work that a few lines of a file can make enormous. Spending too much throws a Mistake.
class Budget {
 public:
  static Budget of_parts() {
    return {limits::kParts,
            fmt::format("these designs hold more than {} modules, alternates and clauses in all",
                        limits::kParts)};
  }

  static Budget of_steps() {
    return {limits::kSteps,
            fmt::format("the constraints tie too many parameters together to solve in {} steps",
                        limits::kSteps)};
  }

  /// Sets the place that the error points to if the budget runs out.
  Budget& at(const Place& place) {
    place_ = place;
    return *this;
  }

  void spend(std::size_t amount) {
    if (amount > left_) fail(place_, refusal_);
    left_ -= amount;
  }

 private:
  Budget(std::size_t amount, std::string refusal) : left_(amount), refusal_(std::move(refusal)) {}

  std::size_t left_;
  std::string refusal_;
  Place place_;
};

}  // namespace weft::designs
