#pragma once

#include <compare>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <vector>

#include <weft/core/parameter.hpp>
#include <weft/kernels/fft/step.hpp>

namespace weft::fft {

inline constexpr std::uint32_t kLongest = 1 << 27;

/// `forward` has exp(-2 pi i jk / n). `inverse` undoes it, and so divides by n.
enum class Direction { forward, inverse };

/// The greatest power of two that one pass takes.
inline constexpr Parameter kRadix{"radix", 2, 16};
/// A length with a greater prime factor goes by Bluestein's convolution.
inline constexpr Parameter kLargestPrime{"largest_prime", 7, 127};

/// All that a plan depends on.
struct Recipe {
  std::uint32_t length = 0;
  Direction direction = Direction::forward;
  bool real = false;
  bool split = false;  ///< one transform is to fill the vectors
  std::uint32_t radix = 16;
  std::uint32_t largest_prime = 61;

  auto operator<=>(const Recipe&) const = default;
};

template <class T>
struct Plan {
  explicit Plan(const Recipe& recipe);

  std::vector<Step<T>> steps;
  std::vector<Complex<T>> constants;
  std::uint32_t numbers_in = 0;  ///< a complex value is two
  std::uint32_t numbers_out = 0;
  std::uint32_t room = 0;  ///< the most complex values between two steps
  std::unique_ptr<const Plan> columns;
  std::unique_ptr<const Plan> rows;
};

/// Makes each plan once, and keeps it. Threads may share it.
template <class T>
class Plans {
 public:
  const Plan<T>& of(const Recipe& recipe) {
    const std::scoped_lock lock(mutex_);
    return plans_.try_emplace(recipe, recipe).first->second;
  }

  std::size_t size() const {
    const std::scoped_lock lock(mutex_);
    return plans_.size();
  }

 private:
  mutable std::mutex mutex_;
  std::map<Recipe, const Plan<T>> plans_;
};

}  // namespace weft::fft
