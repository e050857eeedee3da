#include <cstdio>

#include <weft/pipeline/graph.hpp>
#include <weft_designs/load.hpp>

#include "forest_kernels.hpp"
#include "model.hpp"

int main() try {
  using namespace forest;
  weft::Registry kernels;
  add_kernels(kernels);
  const weft::Design design = weft::designs::load("forest.design", kernels).design();

  const auto batch = random_forest(100'000, 1);
  weft::Graph<Sample, std::int32_t> graph(design, kernels, &batch.context);
  std::size_t accepted = 0;
  for (const std::int32_t votes : graph.run(batch.items)) accepted += votes > 0 ? 1 : 0;
  std::printf("%zu of %zu samples have a positive vote\n", accepted, batch.items.size());
} catch (const weft::Error& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
