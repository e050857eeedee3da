// Fourier transforms of a batch of signals of any lengths. docs/ragged.md has examples.
#pragma once

#include <complex>
#include <concepts>

#include <weft/cpu/execute.hpp>
#include <weft/kernels/fft/kernel.hpp>

namespace weft::fft {

/// With the strategies that designs/fft.design lists first.
Schedule default_schedule();

/// It keeps a plan for each length that it has met, so keep it from batch to batch. Threads may
/// share one. A call that throws has written nothing.
template <std::floating_point T>
class Fft {
 public:
  using Value = std::complex<T>;

  explicit Fft(Schedule schedule = default_schedule()) : schedule_(std::move(schedule)) {}
  virtual ~Fft() = default;

  /// Each output is as long as its input, and may be that input.
  Counters forward(RaggedView<const Value> signals, RaggedView<Value> spectra) {
    return run({signals, spectra, Direction::forward, plans_}, schedule_);
  }
  Counters inverse(RaggedView<const Value> spectra, RaggedView<Value> signals) {
    return run({spectra, signals, Direction::inverse, plans_}, schedule_);
  }

  /// A signal of n real samples has a spectrum of `spectrum_length(n)` values.
  Counters forward(RaggedView<const T> signals, RaggedView<Value> spectra) {
    return run({signals, spectra, Direction::forward, plans_}, schedule_);
  }
  Counters inverse(RaggedView<const Value> spectra, RaggedView<T> signals) {
    return run({spectra, signals, Direction::inverse, plans_}, schedule_);
  }

  const Plans<T>& plans() const { return plans_; }

 private:
  virtual Counters run(const Transforms<T>& batch, const Schedule& schedule) {
    return execute(batch, schedule);
  }

  Schedule schedule_;
  Plans<T> plans_;
};

}  // namespace weft::fft
