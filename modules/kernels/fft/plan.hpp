// A plan is the list of steps and the table of constants for transforms of one length.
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

/// `forward` uses the factors exp(-2 pi i jk / n). `inverse` undoes it, and so divides by n.
enum class Direction { forward, inverse };

/// The maximum power-of-two radix of one pass.
inline constexpr Parameter kRadix{"radix", 2, 16};
/// A length with a prime factor above this is transformed by Bluestein's convolution.
inline constexpr Parameter kLargestPrime{"largest_prime", 7, 127};

/// The options that determine a plan.
struct PlanOptions {
  std::uint32_t length = 0;
  Direction direction = Direction::forward;
  bool real = false;
  bool split = false;  ///< spread one transform across all lanes, by the four-step split
  std::uint32_t radix = 16;
  std::uint32_t largest_prime = 61;

  auto operator<=>(const PlanOptions&) const = default;
};

template <class T>
struct Plan {
  explicit Plan(const PlanOptions& plan_options);

  std::vector<Step<T>> steps;
  std::vector<Complex<T>> constants;
  std::uint32_t numbers_in = 0;  ///< counts real numbers: a complex value is two
  std::uint32_t numbers_out = 0;
  std::uint32_t room = 0;  ///< the maximum number of complex values that a step reads or writes
  std::uint32_t work = 0;  ///< that of all its passes
  std::unique_ptr<const Plan> columns;
  std::unique_ptr<const Plan> rows;
};

/// A thread-safe cache that makes each plan once.
template <class T>
class Plans {
 public:
  const Plan<T>& of(const PlanOptions& plan_options) {
    const std::scoped_lock lock(mutex_);
    return plans_.try_emplace(plan_options, plan_options).first->second;
  }

  std::size_t size() const {
    const std::scoped_lock lock(mutex_);
    return plans_.size();
  }

 private:
  mutable std::mutex mutex_;
  std::map<PlanOptions, const Plan<T>> plans_;
};

}  // namespace weft::fft
