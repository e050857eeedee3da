// bench-gpu                   measures the kernels and the aligner
// bench-gpu --genome BASES    maps reads to a generated genome of that size, and nothing else
// bench-gpu --small           runs every benchmark at a size that the emulator can take
#include <cmath>
#include <cstdlib>

#include "bench/gpu/ragged.hpp"

int main(int argc, char** argv) {
  using namespace weft::bench;
  return run_benchmarks(argc, argv, [&](Scale scale) {
    if (argc > 1 && std::string_view(argv[1]) == "--genome") {
      const double bases = argc == 3 ? std::strtod(argv[2], nullptr) : 0;
      if (std::isnan(bases) || bases < 1e5 || bases > 1.6e10)
        throw weft::Error("--genome takes from 1e5 to 1.6e10 bases");
      return measure_large_genome(scale, static_cast<std::size_t>(bases));
    }
    measure_aligner(scale, measure_kernels(scale));
    measure_protein_search(scale);
    // At full size, --genome, bench-cub, bench-cufft and bench-cublas measure what is below.
    if (scale.full) return;
    measure_large_genome(scale, 100'000);
    measure_sort(scale, "", {});
    measure_reduce(scale, "", {});
    measure_fft(scale, "", {});
    measure_gemm(scale, "", {});
  });
}
