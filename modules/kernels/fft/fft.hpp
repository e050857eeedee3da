// Fourier transforms of a batch of signals of any lengths. docs/ragged.md has examples.
#pragma once

#include <complex>
#include <concepts>
#include <optional>

#include <weft/cpu/execute.hpp>
#include <weft/kernels/fft/kernel.hpp>

namespace weft::fft {

/// With the strategies that designs/fft.design lists first.
Schedule default_schedule();

/// What an Fft with no schedule uses, for signals with these offsets. With `gpu`, it may name that
/// device.
const Schedule& schedule_for(std::span<const std::size_t> offsets, bool gpu = false);

/// It keeps a plan for each length that it has met, so keep it from batch to batch. Threads may
/// share one. A call that throws has written nothing.
template <std::floating_point T>
class Fft {
 public:
  using Value = std::complex<T>;

  Fft() = default;
  explicit Fft(Schedule schedule) : schedule_(std::move(schedule)) {}
  virtual ~Fft() = default;

  /// Each output is as long as its input, and may be that input.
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
