#include "bench/gpu/ragged.hpp"

int main(int argc, char** argv) {
  using namespace weft::bench;
  return run_benchmarks(argc, argv, [](Scale scale) {
    measure_aligner(scale, measure_kernels(scale));
    // At full size, bench-cub, bench-cufft and bench-cublas measure the routines below.
    if (scale.full) return;
    measure_sort(scale, "", {});
    measure_reduce(scale, "", {});
    measure_fft(scale, "", {});
    measure_gemm(scale, "", {});
  });
}
