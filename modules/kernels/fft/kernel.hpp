// The FFT as a kernel that `weft::execute` can schedule. Users call it through fft.hpp.
#pragma once

#include <complex>
#include <cstdint>
#include <span>
#include <vector>

#include <weft/core/kernel.hpp>
#include <weft/core/ragged.hpp>
#include <weft/kernels/fft/plan.hpp>

namespace weft::fft {

/// The maximum length of a transform that `per_lane` computes in one lane.
inline constexpr Parameter kLaneLength{"lane_length", 1, 4096};

/// `per_lane` falls back to `per_vector` for long transforms, and for lengths that too few signals
/// share.
std::vector<Variant> variants();

/// The number of values stored for a real signal's spectrum. Only half of the spectrum is stored,
/// because the other half is its mirror image.
constexpr std::size_t spectrum_length(std::size_t samples) {
  return samples == 0 ? 0 : samples / 2 + 1;
}

/// The inputs or the outputs of a batch, viewed as real numbers: a complex value is two numbers.
template <class T>
struct Side {
  std::span<T> numbers;
  std::span<const std::size_t> offsets;
  std::size_t numbers_in_value;

  Side(const RaggedView<T>& real) : Side(real, 1) {}
  template <class Value>
  Side(const RaggedView<Value>& complex) : Side(complex, 2) {}

  std::size_t size() const { return offsets.empty() ? 0 : offsets.size() - 1; }
  T* at(std::size_t item) const { return numbers.data() + offsets[item] * numbers_in_value; }

 private:
  Side(const auto& batch, std::size_t parts)
      : numbers(reinterpret_cast<T*>(batch.values().data()), batch.values().size() * parts),
        offsets(batch.offsets()),
        numbers_in_value(parts) {}
};

/// Transforms each item of a batch.
template <class T>
class Transforms {
 public:
  static constexpr std::uint64_t kGrain = 1 << 15;  // values: some tens of microseconds
  static constexpr std::uint64_t kOverhead = 8;
  static constexpr std::uint64_t kStepBytes = 4 * sizeof(T);  // a complex input and output

  static std::vector<Variant> variants() { return fft::variants(); }

  /// Throws unless the input and output lengths agree, and the two arrays are either the same or
  /// disjoint.
  Transforms(Side<const T> input, Side<T> output, Direction direction, Plans<T>& cache);

  std::size_t size() const { return in.size(); }
  std::uint32_t length(ItemIndex item) const {
    return static_cast<std::uint32_t>(signal_[item + 1] - signal_[item]);
  }
  std::span<const std::size_t> signal_offsets() const { return signal_; }
  Shape shape(ItemIndex item) const { return {length(item)}; }
  void run(ItemList items, const Schedule& schedule, Counters& counters) const;
  void run_on_threads(ItemIndex item, const Schedule& schedule, Counters& counters) const;

  /// Returns the options for this batch's plans. The caller fills in the length.
  PlanOptions plan_options(const Schedule& schedule) const;

  const Side<const T> in;
  const Side<T> out;
  Plans<T>& plans;

 private:
  Direction direction_;
  std::span<const std::size_t> signal_;  ///< the offsets of the side that is not a spectrum
};

}  // namespace weft::fft
