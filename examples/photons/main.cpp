#include <cstdio>

#include <weft/pipeline/graph.hpp>
#include <weft_designs/load.hpp>

#include "photons.hpp"
#include "photons_kernels.hpp"

int main() try {
  using namespace photons;
  weft::Registry kernels;
  add_kernels(kernels);
  const weft::Design design = weft::designs::load("photons.design", kernels).design();

  const std::vector<std::uint64_t> seeds = numbered_seeds(1'000'000, 1);
  weft::Graph<std::uint64_t, Fate> graph(design, kernels);
  std::size_t through = 0;
  for (const Fate& fate : graph.run(seeds)) through += fate.depth > kThickness ? 1 : 0;
  std::printf("%zu of %zu photons got through\n", through, seeds.size());
} catch (const weft::Error& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
