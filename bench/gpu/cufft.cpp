// Compares the FFT with cuFFT, which gets one batched plan for each length. The signals are sorted
// by length.
#include <cufft.h>

#include <deque>

#include "bench/gpu/ragged.hpp"

namespace weft::bench {
namespace {

using Value = std::complex<float>;

void check(cufftResult status) {
  if (status != CUFFT_SUCCESS) throw Error("cuFFT failed with status {}", int{status});
}

struct Plan {
  cufftHandle handle{};
  std::size_t start;

  Plan(std::size_t first, int length, int count) : start(first) {
    check(cufftPlan1d(&handle, length, CUFFT_C2C, count));
  }
  Plan(const Plan&) = delete;
  ~Plan() { cufftDestroy(handle); }
};

Run transform(cuda::Stream& stream, cuda::RaggedSpan<const Value> signals,
              std::span<const std::size_t> offsets, Value* spectra) {
  const auto plans = std::make_shared<std::deque<Plan>>();
  const auto length = [&](std::size_t item) { return int(offsets[item + 1] - offsets[item]); };
  for (std::size_t first = 0, end = 0; first < signals.size(); first = end) {
    while (end < signals.size() && length(end) == length(first)) ++end;
    const Plan& plan = plans->emplace_back(offsets[first], length(first), int(end - first));
    check(cufftSetStream(plan.handle, stream.handle()));
  }
  auto* const in = reinterpret_cast<cufftComplex*>(const_cast<Value*>(signals.values.data()));
  auto* const out = reinterpret_cast<cufftComplex*>(spectra);
  return [=] {
    for (const Plan& plan : *plans) {
      check(cufftExecC2C(plan.handle, in + plan.start, out + plan.start, CUFFT_FORWARD));
    }
  };
}

}  // namespace
}  // namespace weft::bench

int main(int argc, char** argv) {
  using namespace weft::bench;
  return run_benchmarks(argc, argv, [](Scale scale) { measure_fft(scale, "cuFFT", transform); });
}
