#include <weft/select/features.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <unordered_set>

namespace weft {

Features Features::of(std::span<const std::size_t> lengths) {
  const auto count = static_cast<double>(lengths.size());
  if (lengths.empty()) return {.count = count};
  const auto longest = static_cast<double>(std::ranges::max(lengths));
  const double mean = static_cast<double>(std::reduce(lengths.begin(), lengths.end())) / count;
  if (mean == 0) return {count, 0, 0, 0, 1, count};
  double squares = 0;
  for (const std::size_t length : lengths)
    squares += std::pow(static_cast<double>(length) - mean, 2);
  const auto distinct =
      static_cast<double>(std::unordered_set<std::size_t>(lengths.begin(), lengths.end()).size());
  return {count,           mean, longest, std::sqrt(squares / count) / mean, longest / mean,
          count / distinct};
}

}  // namespace weft
