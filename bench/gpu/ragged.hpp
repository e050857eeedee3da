// The ragged routines beside NVIDIA's libraries, with the data already on the GPU. A peer is given
// a batch, makes its plans, and returns what is to be timed. Both sides must give the CPU's
// answers.
#pragma once

#include <complex>
#include <functional>
#include <string_view>

#include <weft/cuda/ragged.hpp>
#include <weft/kernels/gemm/matrix.hpp>

#include "bench/gpu/table.hpp"

namespace weft::bench {

using Run = std::function<void()>;

/// `offsets` is a copy on the host.
template <class T>
using SegmentsPeer = std::function<Run(cuda::Stream&, cuda::RaggedSpan<const T> input,
                                       std::span<const std::size_t> offsets, T* output)>;

/// The list is on the host, and its matrices on the GPU.
using ProductsPeer = std::function<Run(cuda::Stream&, std::span<const gemm::Product<float>>)>;

// With no peer, ours is checked against the CPU alone.
void measure_sort(Scale scale, std::string_view name, const SegmentsPeer<std::uint32_t>& peer);
void measure_reduce(Scale scale, std::string_view name, const SegmentsPeer<float>& peer);
void measure_fft(Scale scale, std::string_view name, const SegmentsPeer<std::complex<float>>& peer);
void measure_gemm(Scale scale, std::string_view name, const ProductsPeer& peer);

}  // namespace weft::bench
