#include <cstdio>
#include <numeric>

#include <weft_designs/load.hpp>

#include "spmv.hpp"

int main() try {
  const auto [matrix, x] = spmv::Multiply::generate(100'000, 1);

  weft::Registry kernels;
  spmv::add_kernels(kernels);
  const auto space = weft::designs::load("spmv.design", kernels).given(weft::features_of(matrix));
  weft::Graph<spmv::Row, float> graph(space.design(), kernels, &x);
  const std::span<float> y = graph.run(weft::items_of(matrix));

  std::printf("%zu rows sum to %.3g\n", y.size(), std::reduce(y.begin(), y.end(), 0.0));
} catch (const weft::Error& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
