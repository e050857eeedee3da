#include "kernels/ragged/operators.hpp"

#include <weft/kernels/segmented/gpu_kernels.hpp>

template struct weft::segmented::gpu::OnDevice<weft::testing::Affine, weft::testing::Compose>;

weft::Ragged<std::uint32_t> weft::testing::select_odd(
    cuda::Stream& stream, const RaggedView<const std::uint32_t>& values) {
  return segmented::gpu::select(stream, values, IsOdd());
}
