#pragma once

#include <array>
#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

namespace weft {

/// Statistics of an input, from which a design is chosen for it. A statistic that is not known is
/// nullopt.
struct Features {
  std::optional<double> count;
  std::optional<double> length_mean;
  std::optional<double> length_max;
  std::optional<double> length_spread;  ///< the standard deviation divided by the mean
  std::optional<double> skew;           ///< the maximum length divided by the mean
  std::optional<double> repeats;        ///< the mean number of items per distinct length
  std::optional<double> entropy;        ///< of a sort key, in bits
  bool gpu = false;                     ///< whether a GPU is available

  /// Computes the features of a batch whose items have these lengths.
  static Features of(std::span<const std::size_t> lengths);

  /// Estimates the features of `count` items from a small sample of their lengths, in about a
  /// microsecond. `length(i)` returns the length of item i.
  static Features estimate(std::size_t count,
                           const std::function<std::size_t(std::size_t)>& length);

  /// Estimates the features of a ragged batch. Its offsets also give the exact mean, and a binary
  /// search over them finds an item that is far longer than the rest.
  static Features estimate(std::span<const std::size_t> offsets);
};

/// Computes the features of a `Ragged` or a `RaggedView`.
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

/// The features, under the names that design files use for them.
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
