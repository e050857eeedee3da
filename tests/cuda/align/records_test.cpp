#include <weft/pipeline/testbed.hpp>
#include <weft_designs/load.hpp>

#include "align/mapping/design_space.hpp"
#include "align/trial.hpp"
#include "cuda/on_device.hpp"
#include "support/every_design.hpp"

namespace gpualign::testing {
namespace {

using weft::Device;
using weft::testing::OnDevice;
using weft::testing::rounds;

std::string records_on(Device device, Trial& trial) {
  trial.devices.device = device;
  trial.gpus = linked_gpus();
  return weft::testing::with_threads(weft::testing::host_threads(), [&] { return trial.sam(); });
}

std::uint64_t reads_on_gpus(const Outcome& outcome) {
  std::uint64_t reads = 0;
  for (const weft::DeviceShare& share : outcome.devices)
    reads += share.name == weft::kCpuName ? 0 : share.items * outcome.reads_per_item;
  return reads;
}

std::vector<std::string> modules_with_work_on_cpu(const weft::Report& report) {
  std::vector<std::string> names;
  for (const auto& [name, kernel, settings, counters] : report.modules) {
    if (counters.items_on_gpu < counters.lanes.items) names.push_back(name);
  }
  return names;
}

void expect_the_cpus_records(Trial trial) {
  const std::string expected = records_on(Device::cpu, trial);
  EXPECT_TRUE(records_on(Device::both, trial) == expected);
  EXPECT_GT(reads_on_gpus(trial.outcome), 0);  // the first pieces go to each side
  EXPECT_LT(reads_on_gpus(trial.outcome), trial.outcome.tally.reads);
  EXPECT_TRUE(records_on(Device::gpu, trial) == expected);
  EXPECT_EQ(reads_on_gpus(trial.outcome), trial.outcome.tally.reads);
  EXPECT_EQ(modules_with_work_on_cpu(trial.outcome.report), std::vector<std::string>());
}

TEST_F(OnDevice, MappingGivesTheCpusRecords) {
  Trial trial = awkward_trial(1, rounds(150));
  expect_the_cpus_records(trial);
  trial.mates.clear();
  trial.reads.push_back(Random(1).mutate(trial.contigs[0].substr(0, 2000), 0.05, 0.01));
  trial.options = {2, 8, {12, 2}, 0, 0};
  expect_the_cpus_records(trial);
}

/// Noisy and accurate reads on both strands: plain, with two stretches that do not align, with a
/// long insertion, a long deletion or an inversion, split between two loci, and across an expanded
/// tandem repeat.
Trial long_read_trial() {
  Random random(8);
  const std::string unit = random.text(37);
  std::string array;
  for (int copy = 0; copy < 8; ++copy) array += unit;
  const std::string genome = random.text(4000) + array + random.text(1500);
  const auto part = [&](std::size_t begin, std::size_t end) {
    return genome.substr(begin, end - begin);
  };
  Trial trial;
  trial.contigs = {genome, random.mutate(part(0, 1500), 0.02, 0)};
  for (const std::string& read :
       {part(100, 900),
        part(2200, 2500) + random.text(380) + part(2880, 3100) + random.text(380) +
            part(3480, 3800),
        part(1500, 1900) + random.text(120) + part(1900, 2300),
        part(1600, 2000) + part(2200, 2600) + "NN" + part(2602, 2700),
        part(2500, 2900) + other_strand(part(2900, 3100)) + part(3100, 3500),
        part(4600, 5000) + part(2000, 2400), part(3700, 4000) + array + part(4000, 4600),
        random.text(600)}) {
    trial.reads.push_back(random.mutate(read, 0.002, 0.001));
    trial.reads.push_back(other_strand(random.mutate(read, 0.04, 0.02)));
  }
  trial.reads.resize(std::max(rounds(16), 4));
  return trial;
}

TEST_F(OnDevice, LongReadsGiveTheCpusRecordsFromEveryModule) {
  Trial trial = long_read_trial();
  const std::string expected = records_on(Device::cpu, trial);
  trial.devices.memory = 4 << 20;  // too little for the traceback of all gaps at once
  EXPECT_TRUE(records_on(Device::gpu, trial) == expected);
  for (const auto& [name, kernel, settings, counters] : trial.outcome.report.modules) {
    EXPECT_EQ(counters.items_on_gpu, counters.lanes.items) << name;
    EXPECT_TRUE(counters.items_on_gpu > 0 || !name.starts_with("long.")) << name;
  }
}

TEST_F(OnDevice, AnExhaustiveSearchGivesTheCpusRecords) {
  Trial trial = awkward_trial(2, rounds(12), rounds(30));
  trial.options.exhaustive = true;
  expect_the_cpus_records(trial);
  trial.mates.clear();
  trial.options = {1, 9, {0, 1}, 0, 0, true};  // the packed kernel cannot take these scores
  expect_the_cpus_records(trial);
}

TEST_F(OnDevice, RecordsAreTheSameWhereverEachModuleRuns) {
  Random random(3);
  for (const bool exhaustive : {false, true}) {
    Trial trial = exhaustive ? awkward_trial(4, 2, 3) : awkward_trial(5, 20, 30);
    trial.options.exhaustive = exhaustive;
    if (!exhaustive)
      trial.reads[0] = trial.contigs[0].substr(0, 700).erase(300, 20);  // a long read
    trial.devices.gpus = {0};
    const std::string expected = records_on(Device::cpu, trial);
    const weft::designs::Space space = load_design_space({}, {}, exhaustive).space;
    const weft::Report report = trial.outcome.report;
    for (const auto& point : space.sample(rounds(8), 1)) {
      trial.settings = {space.settings_at(point)};
      const bool fused = trial.settings[0].find("fused") != std::string::npos;
      for (const weft::ModuleReport& module : report.modules) {
        trial.settings.push_back(
            fmt::format("{}.block={}", module.name, 32 * random.between(1, 8)));
        if (!fused && random.chance(0.4)) trial.settings.push_back(module.name + ".device=cpu");
      }
      ASSERT_TRUE(records_on(Device::gpu, trial) == expected)
          << fmt::to_string(fmt::join(trial.settings, " "));
    }
  }
}

TEST_F(OnDevice, AnIndexAndBatchesLargerThanTheMemoryChangeNoRecord) {
  Trial trial = awkward_trial(6, rounds(100));
  trial.contigs.push_back(Random(7).text(600'000));
  const std::string expected = records_on(Device::cpu, trial);
  trial.devices.memory = 1536 << 10;  // one pair's traceback takes up to a third of it
  EXPECT_TRUE(records_on(Device::gpu, trial) == expected);
}

TEST_F(OnDevice, TheSeedFilterRunsThereFromEndToEnd) {
  weft::testing::with_threads(1, [] {
    DesignSpace design_space = load_design_space({}, {}, false);
    linked_gpus().add_forms(design_space.kernels);
    design_space.space = weft::designs::load("built-in:seed_filter.design", design_space.kernels);
    const weft::Testbed testbed(design_space.design_for({}), design_space.kernels, rounds(3000), 1);
    const weft::TestRun trial = testbed.run(design_space.gpu_design_for({}));
    EXPECT_EQ(trial.fault, "");
    EXPECT_GT(trial.report.modules.back().counters.items_on_gpu, 0);
    EXPECT_EQ(modules_with_work_on_cpu(trial.report), std::vector<std::string>());
  });
}

TEST_F(OnDevice, CalibrationGivesEachRate) {
  const auto [operations, bytes, launch] = linked_gpus().calibrate();
  for (const double rate : {operations, bytes, launch})
    EXPECT_TRUE(std::isnormal(rate) && rate > 0);
}

}  // namespace
}  // namespace gpualign::testing
