#include "align/pairing/insert_size.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include <weft/core/error.hpp>
#include <weft/core/parameter.hpp>
#include <weft/core/text.hpp>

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

InsertSize InsertSize::parse(const std::string& text) {
  constexpr weft::Parameter kLength{
      .name = "a length in -I", .least = 0, .most = 1e6, .whole = false};
  std::vector<double> numbers;
  for (const std::string_view number : weft::parts_of(text, ','))
    numbers.push_back(kLength.parse(number));
  if (numbers.empty() || numbers.size() > 4) throw weft::Error("-I takes MEAN[,SD[,MAX[,MIN]]]");
  const auto given = [&](std::size_t i, double otherwise) {
    return i < numbers.size() ? numbers[i] : otherwise;
  };
  const double mean = numbers[0];
  const double deviation = std::max(given(1, mean / 10), 1.0);
  const double longest = given(2, mean + 4 * deviation);
  const double shortest = given(3, std::max(mean - 4 * deviation, 0.0));
  if (mean < shortest || mean > longest)
    throw weft::Error("-I: the mean must lie between MIN and MAX");
  return {0, mean, deviation, std::llround(shortest), std::llround(longest)};
}

double InsertSize::surprise(Position length) const {
  constexpr double kMost = 30;  // real libraries have far longer tails than a Gaussian
  if (deviation == 0) return 0;
  const double z = (static_cast<double>(length) - mean) / deviation;
  return std::min(10 * std::numbers::log10e * z * z / 2, kMost);
}

}  // namespace gpualign
