#include "align/mapping/gpu_back_end.hpp"

#include <weft/core/clock.hpp>
#include <weft/cuda/back_end.hpp>
#include <weft/cuda/stream.hpp>

#include "align/mapping/kernels.hpp"

namespace gpualign {
namespace {

/// Arithmetic is not timed: a multiprocessor is assumed to have 64 integer lanes at 1.5 GHz.
weft::Machine::Gpu calibrate() {
  weft::cuda::Stream stream;
  const auto fastest_seconds = [&](std::size_t size) {
    const std::vector<char> bytes(size);
    return weft::fastest_seconds([&] {
      stream.upload(std::span(bytes));
      stream.wait();
      return size;
    });
  };
  constexpr std::size_t kTransfer = 16 << 20;
  return {stream.gpu().multiprocessors() * 64 * 1.5e9, kTransfer / fastest_seconds(kTransfer),
          fastest_seconds(1)};
}

}  // namespace

GpuSupport linked_gpus() { return {weft::cuda::back_end(), add_gpu_forms, calibrate}; }

}  // namespace gpualign
