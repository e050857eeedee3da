#pragma once

#include <array>
#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

namespace weft {

/// What is known of an input, for choosing its design.
struct Features {
  std::optional<double> count;
  std::optional<double> length_mean;
  std::optional<double> length_max;
  std::optional<double> length_spread;  ///< the standard deviation, over the mean
  std::optional<double> skew;           ///< the greatest length, over the mean
  std::optional<double> repeats;        ///< the items, over their distinct lengths
  std::optional<double> entropy;        ///< of a key, in bits
  bool gpu = false;                     ///< one is there to run it

  /// Of a batch whose items have these lengths.
  static Features of(std::span<const std::size_t> lengths);

  /// In about a microsecond, from a few of the lengths.
  static Features estimate(std::size_t count,
                           const std::function<std::size_t(std::size_t)>& length);

  /// The same of a ragged batch, whose offsets also give the mean, and lead to a giant.
  static Features estimate(std::span<const std::size_t> offsets);
};

/// Of a `Ragged` or a `RaggedView`.
template <class Batch>
Features features_of(const Batch& batch) {
  std::vector<std::size_t> lengths(batch.size());
  for (std::size_t i = 0; i < lengths.size(); ++i) lengths[i] = batch[i].size();
  return Features::of(lengths);
}

struct Feature {
  std::string_view name;
  std::optional<double> Features::* value;
};

/// The features, under the names that designs give them.
inline constexpr std::array kFeatures{
    Feature{"input.count", &Features::count},
    Feature{"input.length_mean", &Features::length_mean},
    Feature{"input.length_max", &Features::length_max},
    Feature{"input.length_spread", &Features::length_spread},
    Feature{"input.skew", &Features::skew},
    Feature{"input.repeats", &Features::repeats},
    Feature{"input.entropy", &Features::entropy},
};

}  // namespace weft
