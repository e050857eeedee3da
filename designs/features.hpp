#pragma once

#include <array>
#include <optional>
#include <string_view>

namespace weft::designs {

/// What is known of an input. A clause that names an unknown feature restricts nothing.
struct Features {
  std::optional<double> count;
  std::optional<double> length_mean;
  std::optional<double> length_max;
  std::optional<double> length_spread;
  std::optional<double> skew;
  std::optional<double> entropy;
};

struct Feature {
  std::string_view name;
  std::optional<double> Features::* value;
};

/// The features, under the names that clauses give them.
inline constexpr std::array kFeatures{
    Feature{"input.count", &Features::count},
    Feature{"input.length_mean", &Features::length_mean},
    Feature{"input.length_max", &Features::length_max},
    Feature{"input.length_spread", &Features::length_spread},
    Feature{"input.skew", &Features::skew},
    Feature{"input.entropy", &Features::entropy},
};

}  // namespace weft::designs
