#include <gtest/gtest.h>

#include <weft/pipeline/gpu_step.hpp>
#include <weft/pipeline/testbed.hpp>
#include <weft_designs/load.hpp>

#include "align/batch/items.hpp"
#include "align/mapping/design_space.hpp"
#include "align/mapping/gpu_back_end.hpp"
#include "emulator/machine.hpp"

namespace gpualign {
namespace {

TEST(Emulator, SeesOnlyTheLastModulesItemsComeBack) {
  DesignSpace design_space = load_design_space({}, {}, false);
  linked_gpus().add_forms(design_space.kernels);
  design_space.space = weft::designs::load("built-in:seed_filter.design", design_space.kernels);
  constexpr std::size_t kSeeds = 4000;
  const weft::Testbed testbed(design_space.design_for({}), design_space.kernels, kSeeds, 1);
  const std::size_t before = weft::emulator::machine().bytes_downloaded;
  const weft::TestRun trial = testbed.run(design_space.gpu_design_for({}));
  const std::size_t segments = trial.report.modules.back().counters.lanes.items * sizeof(Segment);
  const std::size_t others = weft::emulator::machine().bytes_downloaded - before - segments;
  EXPECT_LT(others, 3 * sizeof(weft::cuda::detail::Totals)) << "only counts may come back";
}

}  // namespace
}  // namespace gpualign
