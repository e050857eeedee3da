// Fourier transforms of a batch of signals of any lengths. docs/ragged.md has examples.
#pragma once

#include <complex>
#include <concepts>
#include <optional>

#include <weft/cpu/execute.hpp>
#include <weft/kernels/fft/kernel.hpp>

namespace weft::fft {

/// Returns the schedule that designs/fft.design has as its default.
Schedule default_schedule();

/// Returns the schedule that an Fft uses, if it was given none, for signals with these offsets. If
/// `gpu` is true, the schedule's device may be a GPU.
const Schedule& schedule_for(std::span<const std::size_t> offsets, bool gpu = false);

/// Computes forward and inverse transforms. It caches a plan for each length that it has seen, so
/// reuse one object for all batches. It is thread-safe. A call that throws has written nothing.
template <std::floating_point T>
class Fft {
 public:
  using Value = std::complex<T>;

  Fft() = default;
  explicit Fft(Schedule schedule) : schedule_(std::move(schedule)) {}
  virtual ~Fft() = default;

  /// Each output is as long as its input. The output may be the same array as the input.
  Counters forward(RaggedView<const Value> signals, RaggedView<Value> spectra) {
    return transform({signals, spectra, Direction::forward, plans_});
  }
  Counters inverse(RaggedView<const Value> spectra, RaggedView<Value> signals) {
    return transform({spectra, signals, Direction::inverse, plans_});
  }

  /// A signal of n real samples has a spectrum of `spectrum_length(n)` values.
  Counters forward(RaggedView<const T> signals, RaggedView<Value> spectra) {
    return transform({signals, spectra, Direction::forward, plans_});
  }
  Counters inverse(RaggedView<const Value> spectra, RaggedView<T> signals) {
    return transform({spectra, signals, Direction::inverse, plans_});
  }

  const Plans<T>& plans() const { return plans_; }

 private:
  Counters transform(const Transforms<T>& batch) {
    return run(batch, schedule_ ? *schedule_ : choose(batch.signal_offsets()));
  }

  virtual const Schedule& choose(std::span<const std::size_t> offsets) const {
    return schedule_for(offsets);
  }

  virtual Counters run(const Transforms<T>& batch, const Schedule& schedule) {
    return execute(batch, schedule);
  }

  std::optional<Schedule> schedule_;
  Plans<T> plans_;
};

}  // namespace weft::fft
