#pragma once

#include <span>
#include <vector>

#include <weft/kernels/fft/roots.hpp>

namespace weft::fft {

/// The forward transform in long double. It takes the length times the sum of its prime factors.
std::vector<Precise> precise_transform(std::span<const Precise> values);

}  // namespace weft::fft
