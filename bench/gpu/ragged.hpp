// Compares the ragged routines with NVIDIA's libraries, with the data already on the GPU. A peer
// (one of those libraries) is a function that takes a batch, makes its plans, and returns the Run
// to be timed. Both Weft and the peer must give the CPU's answers.
#pragma once

#include <complex>
#include <functional>
#include <string_view>

#include <weft/cuda/ragged.hpp>
#include <weft/kernels/gemm/matrix.hpp>

#include "bench/gpu/table.hpp"

namespace weft::bench {

using Run = std::function<void()>;

/// `offsets` is a copy, in host memory, of the input's offsets.
template <class T>
using SegmentsPeer = std::function<Run(cuda::Stream&, cuda::RaggedSpan<const T> input,
                                       std::span<const std::size_t> offsets, T* output)>;

/// The list of products is in host memory, and their matrices are on the GPU.
using ProductsPeer = std::function<Run(cuda::Stream&, std::span<const gemm::Product<float>>)>;

// If `peer` is empty, Weft's result is only checked against the CPU's.
void measure_sort(Scale scale, std::string_view name, const SegmentsPeer<std::uint32_t>& peer);
void measure_reduce(Scale scale, std::string_view name, const SegmentsPeer<float>& peer);
void measure_fft(Scale scale, std::string_view name, const SegmentsPeer<std::complex<float>>& peer);
void measure_gemm(Scale scale, std::string_view name, const ProductsPeer& peer);

}  // namespace weft::bench
