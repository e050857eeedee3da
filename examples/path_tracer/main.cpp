#include <cstdio>

#include <weft/pipeline/graph.hpp>
#include <weft_designs/load.hpp>

#include "path_tracer_kernels.hpp"
#include "scene.hpp"

int main() try {
  using namespace path_tracer;
  weft::Registry kernels;
  add_kernels(kernels);
  const weft::Design design = weft::designs::load("path_tracer.design", kernels).design();

  const auto image = pixels(std::size_t{256} * 256, 1);
  const Scene& scene = image.context;
  weft::Graph<std::uint32_t, Light> graph(design, kernels, &scene);
  std::vector<std::uint32_t> lit(image.items.size());
  for (const Light& light : graph.run(image.items)) ++lit[light.pixel];

  std::printf("P2 %u %u %u\n", scene.side, scene.side,
              scene.samples);  // an image in the PGM format
  for (const std::uint32_t samples : lit) std::printf("%u\n", samples);
} catch (const weft::Error& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
