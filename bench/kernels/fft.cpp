// Forward transforms of complex floats, out of place. FFTW has a measured plan for each length, and
// a copy of the batch in which every signal is aligned, without which it would use no SIMD.
#include <fftw3.h>

#include <map>

#include <weft/kernels/fft/fft.hpp>
#include <weft/kernels/fft/reference.hpp>

#include "bench/kernels/contest.hpp"
#include "bench/ragged_cases.hpp"

namespace weft::bench {
namespace {

using Value = std::complex<float>;

template <auto kDestroy>
using Destroy = std::integral_constant<decltype(kDestroy), kDestroy>;

/// Checks the spectrum of every 61st signal against a precise transform.
bool are_spectra(const Ragged<Value>& signals, const auto& spectrum_of) {
  for (std::size_t i = 0; i < signals.size(); i += 61) {
    const std::vector<fft::Precise> signal(signals[i].begin(), signals[i].end());
    for (const Value* got = spectrum_of(i);
         const fft::Precise value : fft::precise_transform(signal)) {
      if (!(std::abs(value - fft::Precise(*got++)) < 1e-4)) return false;
    }
  }
  return true;
}

struct Ours {
  Ragged<Value> signals;
  Ragged<Value> spectra;
  fft::Fft<float> fft;

  explicit Ours(const Case& batch)
      : signals(random_batch<Value>(batch.draw(), 1)), spectra(batch.draw()) {
    run();
  }
  Counters run() { return fft.forward(signals.view(), spectra.view()); }
  bool is_right() const {
    return are_spectra(signals, [&](std::size_t i) { return spectra[i].data(); });
  }
};

class Fftw {
 public:
  explicit Fftw(const Case& batch) : signals_(random_batch<Value>(batch.draw(), 1)) {
    constexpr std::size_t kAligned = 4;  // values in an AVX vector
    const std::size_t room = signals_.values().size() + kAligned * signals_.size();
    in_.reset(fftwf_alloc_complex(room));
    out_.reset(fftwf_alloc_complex(room));
    for (std::size_t i = 0, start = 0; i < signals_.size(); ++i) {
      const std::size_t length = signals_[i].size();
      auto& plan = plans_[length];
      if (!plan) {
        plan.reset(
            fftwf_plan_dft_1d(int(length), in_.get(), out_.get(), FFTW_FORWARD, FFTW_MEASURE));
      }
      calls_.emplace_back(plan.get(), start);
      start += (length + kAligned - 1) / kAligned * kAligned;
    }
    for (std::size_t i = 0; i < signals_.size(); ++i) {
      std::ranges::copy(signals_[i], reinterpret_cast<Value*>(&in_[calls_[i].second]));
    }
  }

  Counters run() {
    for (const auto& [plan, start] : calls_) fftwf_execute_dft(plan, &in_[start], &out_[start]);
    return {};
  }
  bool is_right() const {
    return are_spectra(signals_, [&](std::size_t i) {
      return reinterpret_cast<const Value*>(&out_[calls_[i].second]);
    });
  }

 private:
  Ragged<Value> signals_;
  std::unique_ptr<fftwf_complex[], Destroy<fftwf_free>> in_;
  std::unique_ptr<fftwf_complex[], Destroy<fftwf_free>> out_;
  std::map<std::size_t, std::unique_ptr<fftwf_plan_s, Destroy<fftwf_destroy_plan>>> plans_;
  std::vector<std::pair<fftwf_plan, std::size_t>> calls_;
};

void enter_against_fftw(const Case& batch) {
  const double work = fft_operations(batch.draw());
  enter_lazily<Ours>({batch.name, "weft", "GFLOP/s", work}, batch);
  enter_lazily<Fftw>({batch.name, "peer FFTW", "GFLOP/s", work}, batch);
}

bool enter_all() {
  for (const Case& batch : kFftCases) enter_against_fftw(batch);
  for (const Case& batch : kLargeFftCases) enter_against_fftw(batch);
  return true;
}

[[maybe_unused]] const bool kEntered = enter_all();

}  // namespace
}  // namespace weft::bench
