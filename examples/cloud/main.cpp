#include <cstdio>

#include <weft_designs/load.hpp>

#include "cloud.hpp"

int main() try {
  const std::vector<std::uint32_t> photons = cloud::Walk::generate(1'000'000, 1).items;

  weft::Registry kernels;
  cloud::add_kernels(kernels);
  const weft::Design design = weft::designs::load("cloud.design", kernels).design();
  weft::Graph<std::uint32_t, cloud::Fate> graph(design, kernels);
  const std::span<cloud::Fate> through = graph.run(photons);

  std::printf("%zu of %zu photons got through\n", through.size(), photons.size());
} catch (const weft::Error& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
