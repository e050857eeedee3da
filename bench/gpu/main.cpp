#include "bench/gpu/ragged.hpp"

int main(int argc, char** argv) {
  using namespace weft::bench;
  return run_benchmarks(argc, argv, [](Scale scale) {
    measure_aligner(scale, measure_kernels(scale));
    if (scale.full) return;  // their peers' programs measure these
    measure_sort(scale, "", {});
    measure_reduce(scale, "", {});
    measure_fft(scale, "", {});
    measure_gemm(scale, "", {});
  });
}
