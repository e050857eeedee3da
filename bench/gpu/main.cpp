#include <cstdlib>
#include <exception>

#include "align/devices/opening.hpp"
#include "bench/gpu/table.hpp"

int main(int argc, char** argv) {
  const weft::bench::Scale scale{.full = argc < 2 || std::string_view(argv[1]) != "--small"};
  try {
    gpualign::expect_a_gpu(gpualign::linked_gpus());
    weft::bench::measure_aligner(scale, weft::bench::measure_kernels(scale));
    return EXIT_SUCCESS;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "bench-gpu: error: %s\n", error.what());
    return EXIT_FAILURE;
  }
}
