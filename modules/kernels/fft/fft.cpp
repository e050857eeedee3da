#include <weft/kernels/fft/fft.hpp>

#include <bit>

#include <weft/core/error.hpp>
#include <weft/select/selector.hpp>

namespace weft::fft {
namespace {

/// The shipped table was measured on batches that fit in the cache. Sorting a larger batch as a
/// whole would read it from memory in random order.
void sort_in_windows(Schedule& schedule) {
  constexpr std::size_t kKilobytes = 16 << 10;  // a part-filled vector of every length up to 384
  if (!std::holds_alternative<binning::Sorted>(schedule.binning)) return;
  schedule.binning = binning::Windowed{kKilobytes};
}

Schedule windowed_schedule() {
  Schedule schedule = default_schedule();
  sort_in_windows(schedule);
  return schedule;
}

}  // namespace

Schedule default_schedule() {
  return {.variant = std::string(kPerLane),
          .binning = binning::Sorted{},
          .compaction = compaction::None{}};
}

const Schedule& schedule_for(std::span<const std::size_t> offsets, bool gpu) {
  constexpr std::size_t kMinWorkForWindows = 1 << 18;  // samples: some megabytes
  constexpr std::size_t kMinWorkToPredict = 1 << 20;   // samples: some milliseconds
  const std::size_t samples = offsets.empty() ? 0 : offsets.back() - offsets.front();
  static const Schedule for_small_batches = default_schedule();
  if (samples < kMinWorkForWindows) return for_small_batches;
  return choose_schedule<variants, windowed_schedule, sort_in_windows>(
      "fft", samples, kMinWorkToPredict, gpu, [&] { return Features::estimate(offsets); });
}

std::vector<Variant> variants() {
  const auto demand = [](double operations, double overhead) {
    return [=](Shape shape) {
      return Demand{overhead + operations * shape.length * std::bit_width(shape.length),
                    16.0 * shape.length};
    };
  };
  return {{kPerLane, without_compaction(), {kRadix, kLargestPrime, kLaneLength}, demand(4, 0)},
          {kPerVector, without_compaction(), {kRadix, kLargestPrime}, demand(5, 1200)}};
}

template <class T>
Transforms<T>::Transforms(Side<const T> input, Side<T> output, Direction direction, Plans<T>& cache)
    : in(input),
      out(output),
      plans(cache),
      direction_(direction),
      signal_(direction == Direction::forward ? in.offsets : out.offsets) {
  if (in.size() != out.size()) {
    throw Error("there are {} inputs, but room for {} outputs", in.size(), out.size());
  }
  const bool real = in.numbers_in_value != out.numbers_in_value;
  const auto spectra = direction == Direction::forward ? out.offsets : in.offsets;
  for (std::size_t item = 0; item < size(); ++item) {
    const std::size_t samples = signal_[item + 1] - signal_[item];
    const std::size_t wanted = real ? spectrum_length(samples) : samples;
    if (samples > kLongest) {
      throw Error("signal {} has {} samples, but the most is {}", item, samples, kLongest);
    }
    if (spectra[item + 1] - spectra[item] != wanted) {
      throw Error("signal {} has {} samples, so its spectrum has {} values, not {}", item, samples,
                  wanted, spectra[item + 1] - spectra[item]);
    }
  }
  if (size() == 0 || (!real && in.at(0) == out.at(0))) return;
  if (overlap(std::span(in.at(0), in.at(size())), std::span(out.at(0), out.at(size())))) {
    throw Error("the outputs overlap the inputs; only a complex transform may be in place");
  }
}

template <class T>
PlanOptions Transforms<T>::plan_options(const Schedule& schedule) const {
  PlanOptions plan_options{.direction = direction_,
                           .real = in.numbers_in_value != out.numbers_in_value};
  plan_options.radix = schedule.whole_or(kRadix, plan_options.radix);
  plan_options.largest_prime = schedule.whole_or(kLargestPrime, plan_options.largest_prime);
  return plan_options;
}

template class Transforms<float>;
template class Transforms<double>;

}  // namespace weft::fft
