#include "cuda/on_device.hpp"
#include "lane_tests_kernels.hpp"
#include "lanes/kernel_checks.hpp"
#include "support/every_design.hpp"
#include "support/lane_examples.hpp"

namespace weft::testing {
namespace {

Registry lane_tests_on_gpu() {
  Registry registry;
  lane_tests::add_kernels(registry);
  lane_tests::add_gpu_forms(registry);
  return registry;
}

TEST_F(OnDevice, EveryFunctionOfLanesGivesTheBitsOfTheCpu) {
  with_threads(1, [] {
    expect_the_bits_of_one_lane(lane_tests_on_gpu(), {{"device", "gpu"}}, 700 + rounds(2000));
  });
}

TEST_F(OnDevice, ALaneKernelAgreesWithPlainCodeUnderEveryStrategy) {
  const Registry registry = lane_tests_on_gpu();
  for (const std::uint32_t trips : {0, 1, 90}) {
    const SurveyCase survey(trips);
    const std::vector<Schedule> schedules = every_schedule();
    for (int round = 0; round < rounds(static_cast<int>(schedules.size())); ++round) {
      Schedule schedule = schedules[round * 7 % schedules.size()];
      schedule.device = Device::gpu;
      schedule.grain = 200;
      schedule.parameters = {{"vectors", 1 + round % 2}, {"unroll", 1 + round % 5}};
      SCOPED_TRACE(describe(schedule));
      with_threads(1, [&] { survey.expect_answers(registry, schedule.settings()); });
    }
  }
}

TEST_F(OnDevice, TheExamplesOfLaneKernelsGiveTheAnswersOfTheCpu) {
  Registry registry = lane_examples();
  for (const auto add :
       {bvh::add_gpu_forms, edit_distance::add_gpu_forms, forest::add_gpu_forms,
        path_tracer::add_gpu_forms, photons::add_gpu_forms, runge_kutta::add_gpu_forms}) {
    add(registry);
  }
  with_threads(1, [&] { expect_examples_agree(registry, "gpu", 50, rounds(6)); });
}

}  // namespace
}  // namespace weft::testing
