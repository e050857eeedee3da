#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <random>
#include <utility>

#include <weft_designs/solver/count.hpp>

namespace weft::designs {

/// Yields the numbers below `size` in a uniformly random order. It is a Fisher-Yates shuffle that
/// stores only the swapped entries of the array.
class Shuffle {
 public:
  Shuffle(Count size, std::uint64_t seed) : left_(std::move(size)), engine_(seed) {}

  /// Returns nullopt once every number has been returned.
  std::optional<Count> next() {
    if (left_ == 0) return std::nullopt;
    const Count place = Count::below(left_, engine_);
    left_ -= 1;
    Count drawn = number_at(place);
    swapped_[place] = number_at(left_);
    swapped_.erase(left_);
    return drawn;
  }

 private:
  Count number_at(const Count& place) const {
    const auto found = swapped_.find(place);
    return found == swapped_.end() ? place : found->second;
  }

  Count left_;
  std::mt19937_64 engine_;
  std::map<Count, Count> swapped_;
};

}  // namespace weft::designs
