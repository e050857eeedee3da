#include <htslib/bgzf.h>

#include <gmock/gmock.h>

#include <weft/pipeline/testbed.hpp>
#include <weft_designs/load.hpp>

#include "align/batch/sample.hpp"
#include "align/mapping/batching.hpp"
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
  trial.options = {2, 8, {{12, 2}}, {}, 0};
  expect_the_cpus_records(trial);
  trial.options = {.gaps = {{5, 2}, {7, 1}}, .clips = {2, 8}, .describes_contigs = true};
  expect_the_cpus_records(trial);
}

TEST_F(OnDevice, ABatchOfPairsKeepsToItsBudgetOfWaitsLaunchesAndAllocations) {
  const auto traffic_of = [](int copies) {
    const Trial batch = awkward_trial(10, 8);
    Trial trial{.contigs = batch.contigs, .batch_size = batch.reads.size()};
    trial.devices.gpus = {0};
    trial.devices.device = Device::gpu;
    trial.gpus = linked_gpus();
    for (int copy = 0; copy < copies; ++copy) {
      trial.reads.insert(trial.reads.end(), batch.reads.begin(), batch.reads.end());
      trial.mates.insert(trial.mates.end(), batch.mates.begin(), batch.mates.end());
    }
    weft::testing::with_threads(1, [&] { return trial.sam(); });
    const weft::Report& report = trial.outcome.report;
    const weft::GpuTraffic traffic = report.traffic();
    EXPECT_GT(report.gpu_batches, copies - 1);
    EXPECT_LE(traffic.waits, 2 * report.gpu_batches);
    EXPECT_LE(traffic.launches, 40 * report.gpu_batches);
    return traffic;
  };
  EXPECT_EQ(traffic_of(4).allocations, traffic_of(2).allocations) << "only the first batches may";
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
  EXPECT_EQ(trial.outcome.report.modules.back().name, "format");
}

/// The number of alignment records that GPUs have formatted.
std::uint64_t formatted_on_gpus(const Outcome& outcome) {
  const auto module =
      std::ranges::find(outcome.report.modules, "format", &weft::ModuleReport::name);
  return module == outcome.report.modules.end() ? 0 : module->counters.items_on_gpu;
}

/// Where BAM's blocks end depends on the batches. Text stays as it is.
std::string decompressed(const std::string& output) {
  const weft::testing::Scratch folder;
  BGZF* const file = bgzf_open(folder.write("output", output).c_str(), "r");
  std::string bytes;
  for (int byte = 0; (byte = bgzf_getc(file)) >= 0;) bytes += static_cast<char>(byte);
  bgzf_close(file);
  return bytes;
}

/// Returns the output.
std::string expect_the_cpus_output(Trial& trial, bool gpu_formats = true) {
  std::string expected = decompressed(records_on(Device::cpu, trial));
  const Tally tally = trial.outcome.tally;
  EXPECT_TRUE(decompressed(records_on(Device::gpu, trial)) == expected);
  EXPECT_EQ(trial.outcome.tally, tally);
  EXPECT_EQ(formatted_on_gpus(trial.outcome) > 0, gpu_formats);
  return expected;
}

/// Pairs that are proper, half mapped, unmapped, empty, split, in a repeat and ambiguous.
Trial trial_of_every_record() {
  Random random(9);
  const std::string genome = random.text(1500) + "NRY" + random.text(500);
  const auto part = [&](std::size_t begin, std::size_t length) {
    return genome.substr(begin, length);
  };
  Trial trial{.contigs = {genome, with_mismatches(part(0, 200), {50})}};
  trial.devices.gpus = {0};
  for (const std::string& fragment :
       {part(300, 300), part(1450, 300), random.text(100) + part(700, 100), random.text(200),
        std::string(), part(1000, 50) + other_strand(part(400, 50)) + part(1100, 200),
        part(20, 100) + random.text(100), other_strand(part(800, 40) + "NK" + part(845, 250))})
    trial.add_pair(fragment, 100);
  return trial;
}

TEST_F(OnDevice, SamAndBamAreFormattedThere) {
  Trial trial = trial_of_every_record();
  const std::string sam = expect_the_cpus_output(trial);
  for (const char* tag : {"\tSA:Z:", "\tXA:Z:", "\tMC:Z:"})
    EXPECT_NE(sam.find(tag), std::string::npos) << tag;

  trial.options.format = Format::bam;
  trial.options.eqx_cigar = true;
  trial.options.secondary_output = SecondaryOutput::all;
  trial.read_group = ReadGroup::parse("@RG\tID:group");
  EXPECT_NE(expect_the_cpus_output(trial).find("RGZgroup"), std::string::npos);

  trial.mates.clear();
  trial.read_options.interleaved = true;  // each read then has an absent mate
  trial.options.soft_clips = true;
  expect_the_cpus_output(trial);
}

TEST_F(OnDevice, ReadsAreParsedThereOrElseByTheHost) {
  Random random(10);
  Trial trial{.contigs = {random.text(2000)}};
  trial.devices.gpus = {0};
  // These fill several sections of the batch's bases, and several blocks' shares.
  for (int i = 0; i < 70; ++i)
    trial.reads.push_back(random.mutate(trial.contigs[0].substr(20 * i, 150), 0.005, 0, "nuR."));
  const auto reads_tried = [&] {
    expect_the_cpus_output(trial);
    const auto& modules = trial.outcome.report.modules;
    return std::ranges::find(modules, "parse", &weft::ModuleReport::name)->counters.items_on_gpu;
  };
  EXPECT_EQ(reads_tried(), 70);

  trial.reads = {trial.reads[0], random.text(150, "NRY")};  // more runs than there is room for
  EXPECT_EQ(reads_tried(), 2 + 2);
}

TEST_F(OnDevice, AFaultyReadGivesTheHostsMessage) {
  Trial trial{.contigs = {Random(11).text(500)}};
  trial.devices.gpus = {0};
  trial.options.format = Format::bam;
  // The host parses the first block in any case. The shard has only one of its reads.
  trial.reads.assign(kMappingBatch + 1, "ACGT");
  trial.reads.back() = "AC\xFFT";
  trial.shard = {0, kMappingBatch};
  EXPECT_THAT([&] { records_on(Device::gpu, trial); },
              ::testing::ThrowsMessage<weft::Error>(::testing::HasSubstr(
                  "record 4097 ('r4096'): '\\xff' at position 3 is not a base")));
}

TEST_F(OnDevice, PafAndCopiedTagsAreFormattedOnTheHost) {
  Trial trial = trial_of_every_record();
  trial.reads.resize(1);
  trial.mates.clear();
  trial.read_options.comments = true;
  expect_the_cpus_output(trial, false);
  trial.read_options.comments = false;
  trial.options.format = Format::paf;
  expect_the_cpus_output(trial, false);
}

TEST_F(OnDevice, AnyRangeOfFragmentsCanBeWritten) {
  weft::testing::with_threads(1, [] {
    DesignSpace designs = load_design_space({}, {}, false);
    linked_gpus().add_forms(designs.kernels);
    const SampleReads sample({.genome_length = 3000, .reads = 8});
    Reads reads = sample.reads();
    reads.paired = true;
    const Options options;
    const auto in_parts = [&](const weft::Design& design) {
      Mapper mapper({sample.database(), options, designs.kernels}, design);
      BatchRecords& records = mapper.run({reads}, {}, Want::output);
      std::vector<std::string> parts;
      for (const auto& [first, count] : {std::pair{0, 1}, {1, 0}, {1, 3}, {0, 4}}) {
        TextBuffer text;
        records.write(text, first, count);
        parts.emplace_back(text.text());
      }
      return parts;
    };
    const std::vector<std::string> parts = in_parts(designs.gpu_design_for({}));
    EXPECT_EQ(parts, in_parts(designs.design_for({})));
    EXPECT_EQ(parts[0] + parts[1] + parts[2], parts[3]);
    EXPECT_EQ(std::ranges::count(parts[0], '\n'), 2);
  });
}

TEST_F(OnDevice, AnExhaustiveSearchGivesTheCpusRecords) {
  Trial trial = awkward_trial(2, rounds(12), rounds(30));
  trial.options.exhaustive = true;
  expect_the_cpus_records(trial);
  trial.mates.clear();
  trial.options = {1, 9, {{0, 1}}, {}, 0, true};  // the packed kernel cannot take these scores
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
