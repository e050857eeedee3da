#pragma once

#include <cmath>
#include <complex>
#include <cstdint>
#include <numbers>
#include <vector>

namespace weft::fft {

using Precise = std::complex<long double>;

/// The powers of exp(-2 pi i / n), exact on the axes. Each is the product of two from small tables.
class Roots {
 public:
  explicit Roots(std::uint64_t n) : n_(n), step_(static_cast<std::uint64_t>(std::sqrt(n)) + 1) {
    const long double unit = -std::numbers::pi_v<long double> / 2 / static_cast<long double>(n);
    for (std::uint64_t i = 0; i < step_; ++i) {
      fine_.push_back(std::polar(1.0L, unit * static_cast<long double>(i)));
      coarse_.push_back(std::polar(1.0L, unit * static_cast<long double>(i * step_)));
    }
  }

  Precise operator()(std::uint64_t power) const {
    const std::uint64_t quarters = power % n_ * 4;
    const std::uint64_t rest = quarters % n_;
    Precise root = coarse_[rest / step_] * fine_[rest % step_];
    for (std::uint64_t turn = 0; turn < quarters / n_; ++turn) root = {root.imag(), -root.real()};
    return root;
  }

 private:
  std::uint64_t n_;
  std::uint64_t step_;
  std::vector<Precise> fine_;
  std::vector<Precise> coarse_;
};

}  // namespace weft::fft
