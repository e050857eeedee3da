// A GPU that passes the check before use, and then gives wrong answers without any error.
#include <gmock/gmock.h>

#include <filesystem>
#include <functional>

#include "align/trial.hpp"
#include "emulator/machine.hpp"
#include "support/every_design.hpp"

namespace gpualign::testing {
namespace {

/// A job of one read with one mismatch.
class SpotCheck : public ::testing::Test {
 protected:
  SpotCheck() {
    // The GPU is opened once for its check, and once for the job.
    job.gpus.open = [this, open = job.gpus.open](int number, std::optional<std::size_t> max_bytes) {
      if (++openings % 2 == 0) after_the_check();
      return open(number, max_bytes);
    };
  }

  /// Expects a run to end with an error that names the read, and to leave no file.
  void expect_to_be_caught(std::optional<weft::Device> device) {
    job.devices = {.device = device, .gpus = {0}, .gpu_after_seconds = 0};
    const auto run_job = [&] {
      OutputFile output(folder.path("out.sam"), {});
      weft::testing::with_threads(1, [&] { gpualign::run(job, output); });
      output.commit();
    };
    EXPECT_THAT(run_job, ::testing::ThrowsMessage<weft::Error>(::testing::ContainsRegex(
                             "GPU 0 .* and the CPU give different records for the read .?first")));
    EXPECT_FALSE(std::filesystem::exists(folder.path("out.sam")));
  }

  const std::string genome = Random(1).text(1000);
  const weft::testing::Scratch folder;
  Job job{.reference = folder.write("ref.fa", ">a\n" + genome + '\n'),
          .reads =
              folder.write("reads.fa", ">first\n" + with_mismatches(genome.substr(300, 100), {50})),
          .gpus = linked_gpus()};
  int openings = 0;
  std::function<void()> after_the_check = [] {};
};

TEST_F(SpotCheck, EndsTheRunEvenIfTheCpuCouldTakeOver) {
  // The job's graphs on the GPU, but not the check's, charge too much for a mismatch.
  job.gpus.add_forms = [this, add_forms = job.gpus.add_forms](weft::Registry& kernels) {
    add_forms(kernels);
    kernels.add_gpu_form(
        "choose_placement",
        [this, make = kernels.at("choose_placement").make_on_gpu](
            const std::any& context, const weft::Schedule& schedule, std::any& stream) {
          if (openings % 2 == 0) ++std::any_cast<Context*>(context)->options.mismatch;
          return make(context, schedule, stream);
        });
  };
  expect_to_be_caught(weft::Device::gpu);
  expect_to_be_caught(weft::Device::both);
  expect_to_be_caught(std::nullopt);
}

TEST_F(SpotCheck, FindsWrongScoresInExhaustiveMapping) {
  job.options.exhaustive = true;
  after_the_check = [] { weft::emulator::machine().faulty_dpx = true; };
  expect_to_be_caught(weft::Device::both);
  weft::emulator::machine().faulty_dpx = false;
}

}  // namespace
}  // namespace gpualign::testing
