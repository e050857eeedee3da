#include <weft/core/features.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <unordered_set>

namespace weft {
namespace {

constexpr std::size_t kSampledLengths = 64;

/// `squares` is the mean square of the lengths.
Features from_moments(double count, double mean, double squares, double longest, double distinct) {
  if (mean == 0) return {count, 0, 0, 0, 1, count};
  const double deviation = std::sqrt(std::max(squares - mean * mean, 0.0));
  return {count, mean, longest, deviation / mean, longest / mean, count / distinct};
}

Features from_lengths(std::span<const std::size_t> lengths, double count, double distinct) {
  double sum = 0;
  double squares = 0;
  for (const std::size_t length : lengths) {
    sum += static_cast<double>(length);
    squares += static_cast<double>(length) * static_cast<double>(length);
  }
  const auto size = static_cast<double>(lengths.size());
  return from_moments(count, sum / size, squares / size,
                      static_cast<double>(std::ranges::max(lengths)), distinct);
}

/// Estimates the number of distinct lengths in a batch from a sorted sample. In Chao's estimator,
/// the lengths that were seen once or twice tell how many were missed.
double distinct_behind(std::span<const std::size_t> sorted) {
  std::array<double, 3> seen{};  // once, twice, more often
  for (std::size_t begin = 0, end = 1; end <= sorted.size(); ++end) {
    if (end < sorted.size() && sorted[end] == sorted[begin]) continue;
    ++seen[std::min<std::size_t>(end - begin, 3) - 1];
    begin = end;
  }
  return seen[0] + seen[1] + seen[2] + seen[0] * (seen[0] - 1) / (2 * seen[1] + 2);
}

}  // namespace

Features Features::of(std::span<const std::size_t> lengths) {
  if (lengths.empty()) return {.count = 0};
  const std::unordered_set<std::size_t> distinct(lengths.begin(), lengths.end());
  return from_lengths(lengths, static_cast<double>(lengths.size()),
                      static_cast<double>(distinct.size()));
}

Features Features::estimate(std::size_t count,
                            const std::function<std::size_t(std::size_t)>& length) {
  std::array<std::size_t, kSampledLengths> room{};
  const std::span lengths = std::span(room).first(std::min(count, room.size()));
  for (std::size_t i = 0; i < lengths.size(); ++i) {
    // The samples are unevenly spaced, so that they do not alias with a periodic batch.
    const std::size_t stride = count / lengths.size();
    lengths[i] = length(i * count / lengths.size() + i * i % stride);
  }
  if (count == lengths.size()) return of(lengths);
  std::ranges::sort(lengths);
  const auto items = static_cast<double>(count);
  return from_lengths(lengths, items, std::min(distinct_behind(lengths), items));
}

Features Features::estimate(std::span<const std::size_t> offsets) {
  const std::size_t count = offsets.empty() ? 0 : offsets.size() - 1;
  const auto values = [&](std::size_t from, std::size_t to) { return offsets[to] - offsets[from]; };
  const Features sample = estimate(count, [&](std::size_t i) { return values(i, i + 1); });
  if (count <= kSampledLengths) return sample;

  std::size_t begin = 0;
  for (std::size_t end = count; end - begin > 1;) {
    const std::size_t middle = std::midpoint(begin, end);
    (values(begin, middle) > values(middle, end) ? end : begin) = middle;
  }
  const auto items = static_cast<double>(count);
  const auto heavy = static_cast<double>(values(begin, begin + 1));
  const double squares =
      std::pow(*sample.length_mean, 2) * (1 + std::pow(*sample.length_spread, 2));
  return from_moments(items, static_cast<double>(values(0, count)) / items,
                      squares + heavy * heavy / items, std::max(heavy, *sample.length_max),
                      items / *sample.repeats);
}

}  // namespace weft
