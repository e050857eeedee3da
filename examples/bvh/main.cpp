#include <cstdio>

#include <weft/pipeline/graph.hpp>
#include <weft_designs/load.hpp>

#include "bvh_kernels.hpp"
#include "scene.hpp"

int main() try {
  using namespace bvh;
  weft::Registry kernels;
  add_kernels(kernels);
  const weft::Design design = weft::designs::load("bvh.design", kernels).design();

  const auto batch = rays_among_spheres(100'000, 1);
  weft::Graph<Ray, Hit> graph(design, kernels, &batch.context);
  std::size_t hits = 0;
  for (const Hit& hit : graph.run(batch.items)) hits += std::isfinite(hit.distance) ? 1 : 0;
  std::printf("%zu of %zu rays hit a sphere\n", hits, batch.items.size());
} catch (const weft::Error& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
