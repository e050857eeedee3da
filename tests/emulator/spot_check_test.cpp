// A GPU that passes the check before use, and then gives wrong answers without any error.
#include <gmock/gmock.h>

#include <filesystem>

#include "align/trial.hpp"
#include "emulator/machine.hpp"
#include "support/every_design.hpp"

namespace gpualign::testing {
namespace {

/// Expects a run to end with an error that names the read, and to leave no file.
void expect_to_be_caught(bool exhaustive, std::optional<weft::Device> device,
                         void (*inject_fault)()) {
  const std::string genome = Random(1).text(1000);
  const weft::testing::Scratch folder;
  Job job{.reference = folder.write("ref.fa", ">a\n" + genome + '\n'),
          .reads = folder.write("reads.fa", ">first\n" + genome.substr(300, 100) + '\n'),
          .options = {.exhaustive = exhaustive},
          .devices = {.device = device, .gpus = {0}, .gpu_after_seconds = 0},
          .gpus = linked_gpus()};
  // The GPU is opened once for its check, and once for the job.
  int openings = 0;
  job.gpus.open = [&, open = job.gpus.open](int number, std::optional<std::size_t> max_bytes) {
    if (++openings == 2) inject_fault();
    return open(number, max_bytes);
  };
  const auto run_job = [&] {
    OutputFile output(folder.path("out.sam"), {});
    weft::testing::with_threads(1, [&] { gpualign::run(job, output); });
    output.commit();
  };
  const weft::emulator::Machine sound = weft::emulator::machine();
  EXPECT_THAT(run_job, ::testing::ThrowsMessage<weft::Error>(::testing::ContainsRegex(
                           "GPU 0 .* and the CPU give different records for the read .?first")));
  weft::emulator::machine() = sound;
  EXPECT_FALSE(std::filesystem::exists(folder.path("out.sam")));
}

TEST(SpotCheck, EndsTheRunEvenIfTheCpuCouldTakeOver) {
  const auto lose_downloads = [] { weft::emulator::machine().downloads_left = 0; };
  expect_to_be_caught(false, weft::Device::gpu, lose_downloads);
  expect_to_be_caught(false, weft::Device::both, lose_downloads);
  expect_to_be_caught(false, std::nullopt, lose_downloads);
}

TEST(SpotCheck, FindsWrongScoresInExhaustiveMapping) {
  expect_to_be_caught(true, weft::Device::both,
                      [] { weft::emulator::machine().faulty_dpx = true; });
}

}  // namespace
}  // namespace gpualign::testing
