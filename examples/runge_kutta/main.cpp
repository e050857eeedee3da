#include <cstdio>

#include <weft/pipeline/graph.hpp>
#include <weft_designs/load.hpp>

#include "oscillators.hpp"
#include "runge_kutta_kernels.hpp"

int main() try {
  using namespace runge_kutta;
  weft::Registry kernels;
  add_kernels(kernels);
  const weft::Design design = weft::designs::load("runge_kutta.design", kernels).design();

  const std::vector<Oscillator> oscillators{{0, {1, 0}}, {1, {1, 0}}, {100, {1, 0}}};
  weft::Graph<Oscillator, Solution> graph(design, kernels);
  for (const Solution& solution : graph.run(oscillators)) {
    std::printf("x = %.2f after %u steps\n", solution.final[0], solution.steps);
  }
} catch (const weft::Error& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
