#pragma once

#include <span>
#include <vector>

#include <weft/kernels/fft/roots.hpp>

namespace weft::fft {

/// Computes the forward transform in long double. Its time is proportional to the length times the
/// sum of the length's prime factors.
std::vector<Precise> precise_transform(std::span<const Precise> values);

}  // namespace weft::fft
