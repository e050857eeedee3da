// Registers the library's own kernels, so that a design can use them as modules.
#pragma once

#include <weft/core/registry.hpp>
#include <weft/kernels/gemm/matrix.hpp>
#include <weft/kernels/write_once.hpp>

namespace weft {

/// The input of the module `gemm`.
struct Factors {
  gemm::Matrix<const float> a;
  gemm::Matrix<const float> b;
};

/// Adds the library's own kernels. A graph that is given no context uses the default one.
///
///   name            input                       output                  context
///   escape_time     std::complex<float>         std::uint32_t           EscapeLimit
///   smith_waterman  sw::Pair                    sw::Alignment           sw::Options
///   sort, scan      a span of std::uint32_t     the same
///   reduce          the same                    their sum
///   fft             a span of complex floats    its forward transform
///   gemm            Factors                     a span of A B, by rows
///
/// All spans are of const values. An output span is valid until the graph's next batch.
void add_stock_kernels(Registry& registry);

/// Lets the same kernels run on a GPU. To call this, link with weft::cuda.
void add_stock_gpu_forms(Registry& registry);

}  // namespace weft
