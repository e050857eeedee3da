#include <cstdio>

#include <weft/pipeline/graph.hpp>
#include <weft_designs/load.hpp>

#include "edit_distance_kernels.hpp"
#include "pairs.hpp"

int main() try {
  using namespace edit_distance;
  weft::Registry kernels;
  add_kernels(kernels);
  const weft::Design design = weft::designs::load("edit_distance.design", kernels).design();

  using namespace std::string_view_literals;
  const std::vector<Pair> pairs{{"GATTACA"sv, "GCATGCT"sv}, {"ACGT"sv, ""sv}, {"ACGT"sv, "acgt"sv}};
  weft::Graph<Pair, std::uint32_t> graph(design, kernels);
  for (const std::uint32_t distance : graph.run(pairs)) std::printf("%u edits\n", distance);
} catch (const weft::Error& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
