// Compares the FFT's error with FFTW's, both against a transform in long double. For each kind of
// transform it prints the length at which ours is worst relative to FFTW's, and it fails if our
// error there is more than three times FFTW's.
#include <fftw3.h>

#include <weft/kernels/fft/fft.hpp>
#include <weft/kernels/fft/reference.hpp>
#include <weft/select/workloads.hpp>

namespace weft::bench {
namespace {

using fft::Precise;

/// These plans use FFTW_ESTIMATE, so that they are quick to make and the same in every run.
#define WEFT_FFTW(fftw, T)                                                                \
  void once(fftw##_plan plan) {                                                           \
    fftw##_execute(plan);                                                                 \
    fftw##_destroy_plan(plan);                                                            \
  }                                                                                       \
  auto raw(std::complex<T>* values) { return reinterpret_cast<fftw##_complex*>(values); } \
  void by_fftw(int n, std::complex<T>* in, std::complex<T>* out, int sign) {              \
    once(fftw##_plan_dft_1d(n, raw(in), raw(out), sign, FFTW_ESTIMATE));                  \
  }                                                                                       \
  void by_fftw(int n, std::add_pointer_t<T> in, std::complex<T>* out, int) {              \
    once(fftw##_plan_dft_r2c_1d(n, in, raw(out), FFTW_ESTIMATE));                         \
  }                                                                                       \
  void by_fftw(int n, std::complex<T>* in, std::add_pointer_t<T> out, int) {              \
    once(fftw##_plan_dft_c2r_1d(n, raw(in), out, FFTW_ESTIMATE));                         \
  }
WEFT_FFTW(fftwf, float)
WEFT_FFTW(fftw, double)

/// Returns the root-mean-square error, relative to the root mean square of the expected values.
template <class Value>
double error_of(const Ragged<Value>& got, const Ragged<Precise>& expected) {
  long double error = 0;
  long double norm = 0;
  for (std::size_t item = 0; item < got.size(); ++item) {
    for (std::size_t i = 0; i < got[item].size(); ++i) {
      error += std::norm(Precise(got[item][i]) - expected[item][i]);
      norm += std::norm(expected[item][i]);
    }
  }
  return static_cast<double>(std::sqrt(error / norm));
}

struct Worst {
  double ours = 0;
  double theirs = 1;
  std::string where;

  void note(double our_error, double their_error, const std::string& place) {
    if (our_error * theirs > ours * their_error) *this = {our_error, their_error, place};
  }
};

/// Compares both directions at length `n`. The inverse's input is the true spectrum, rounded to T.
/// `Value` is T for real signals, and otherwise std::complex<T>.
template <class T, class Value>
void compare(std::size_t n, Worst& worst) {
  const std::vector<std::size_t> lengths(std::clamp<std::size_t>(2048 / n, 1, 64), n);
  const std::size_t kept = std::floating_point<Value> ? fft::spectrum_length(n) : n;
  Ragged<Value> signals = random_batch<Value>(lengths, n);
  Ragged<Precise> true_signals(lengths);
  Ragged<Precise> true_spectra;
  Ragged<std::complex<T>> spectra;
  std::ranges::copy(signals.values(), true_signals.values().begin());
  for (std::size_t i = 0; i < signals.size(); ++i) {
    true_spectra.push_back(fft::precise_transform(true_signals[i]));
    std::copy_n(true_spectra[i].begin(), kept, spectra.add(kept).begin());
  }

  auto forward = spectra;
  auto inverse = signals;
  for (std::size_t i = 0; i < signals.size(); ++i) {
    by_fftw(int(n), forward[i].data(), inverse[i].data(), FFTW_BACKWARD);
    for (Value& value : inverse[i]) value /= static_cast<T>(n);
    by_fftw(int(n), signals[i].data(), forward[i].data(), FFTW_FORWARD);
  }
  const double forward_error = error_of(forward, true_spectra);
  const double inverse_error = error_of(inverse, true_signals);
  for (const std::string_view variant : {kPerLane, kPerVector}) {
    fft::Fft<T> fft({.variant = std::string(variant)});
    fft.forward(signals.view(), forward.view());
    fft.inverse(spectra.view(), inverse.view());
    worst.note(error_of(forward, true_spectra), forward_error,
               fmt::format("forward {} {}", n, variant));
    worst.note(error_of(inverse, true_signals), inverse_error,
               fmt::format("inverse {} {}", n, variant));
  }
}

template <class T, class Value>
bool is_accurate(std::string_view kind) {
  Worst worst;
  for (std::size_t n = 2; n <= 512; ++n) compare<T, Value>(n, worst);
  for (const std::size_t n : {1009, 1024, 2187, 4099, 10'000, 30'030, 1 << 16, 1 << 20}) {
    compare<T, Value>(n, worst);
  }
  const double unit = std::numeric_limits<T>::epsilon();
  fmt::print("fft/error {}\tepsilon\t{:.3f}\tFFTW\t{:.3f}\t{:.3f}\tat its worst: {}\n", kind,
             worst.ours / unit, worst.theirs / unit, worst.theirs / worst.ours, worst.where);
  return worst.ours <= 3 * worst.theirs;
}

}  // namespace
}  // namespace weft::bench

int main() {
  using weft::bench::is_accurate;
  const std::array verdicts{
      is_accurate<float, std::complex<float>>("f32"), is_accurate<float, float>("f32 real"),
      is_accurate<double, std::complex<double>>("f64"), is_accurate<double, double>("f64 real")};
  if (std::ranges::count(verdicts, false) == 0) return 0;
  std::fputs("bench: the FFT's error is over three times FFTW's\n", stderr);
  return 1;
}
