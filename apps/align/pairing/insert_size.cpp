#include "align/pairing/insert_size.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

namespace gpualign {

InsertSize InsertSize::estimate(std::vector<Position> lengths) {
  constexpr std::size_t kFewestSamples = 20;
  // Amplicons all have one length, yet an indel between the mates must not make a pair improper.
  constexpr double kLeastDeviation = 10;

  std::erase_if(lengths, [](Position length) { return length > kLongestSample; });
  if (lengths.size() < kFewestSamples) return {};
  std::ranges::sort(lengths);
  const Position lower = lengths[lengths.size() / 4];
  const Position upper = lengths[lengths.size() * 3 / 4];
  const Position spread = upper - lower;
  std::erase_if(lengths,
                [&](Position x) { return x < lower - 2 * spread || x > upper + 2 * spread; });

  const auto count = static_cast<double>(lengths.size());
  const double mean = static_cast<double>(std::reduce(lengths.begin(), lengths.end())) / count;
  double squares = 0;
  for (const Position length : lengths) squares += std::pow(static_cast<double>(length) - mean, 2);
  const double deviation = std::max(std::sqrt(squares / count), kLeastDeviation);
  return {lengths.size(), mean, deviation,
          std::max<Position>(0, std::llround(mean - 5 * deviation)),
          std::max<Position>(upper + 3 * spread, std::llround(mean + 5 * deviation))};
}

double InsertSize::surprise(Position length) const {
  constexpr double kMost = 30;  // real libraries have far longer tails than a Gaussian
  if (samples == 0) return 0;
  const double z = (static_cast<double>(length) - mean) / deviation;
  return std::min(10 * std::numbers::log10e * z * z / 2, kMost);
}

}  // namespace gpualign
