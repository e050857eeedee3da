#include "align/batch/library.hpp"

#include <cmath>

#include <weft/core/error.hpp>
#include <weft/core/parameter.hpp>
#include <weft/core/text.hpp>

namespace gpualign {

Library Library::parse(const std::string& text) {
  constexpr weft::Parameter kLength{"a length in -I", 0, 1e6, false};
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
  return {{InsertMode{.mean = std::llround(mean),
                      .deviation = std::llround(deviation),
                      .shortest = std::llround(shortest),
                      .longest = std::llround(longest)}}};
}

}  // namespace gpualign
