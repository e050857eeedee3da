#pragma once

#include <cstdint>

#include <weft/core/registry.hpp>

namespace weft {

/// The context of the module `escape_time`.
struct EscapeLimit {
  std::uint32_t iterations = 1000;
};

/// Adds the library's own kernels. A graph that is given no context uses the default one.
///
///   name            input                output         context
///   escape_time     std::complex<float>  std::uint32_t  EscapeLimit
///   smith_waterman  sw::Pair             sw::Alignment  sw::Options
void add_stock_kernels(Registry& registry);

/// Lets them run on a GPU. It is part of weft::cuda.
void add_stock_gpu_forms(Registry& registry);

}  // namespace weft
