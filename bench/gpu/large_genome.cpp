// Maps pairs of 2x150 to a generated genome with human-like repeats, on each device. A rate covers
// reading FASTQ, mapping and formatting SAM, but not loading the index or opening the GPUs.
#include <oneapi/tbb/parallel_for.h>

#include <array>
#include <chrono>
#include <fstream>
#include <string>
#include <vector>

#include "align/index/index_file.hpp"
#include "align/job/job.hpp"
#include "align/output/other_strand.hpp"
#include "bench/genome.hpp"
#include "bench/gpu/table.hpp"
#include "support/random.hpp"
#include "support/scratch.hpp"

namespace weft::bench {
namespace {

class LargeGenome {
 public:
  /// Generates the genome, and saves its index.
  explicit LargeGenome(std::size_t bases) : chromosomes_(Genome::kChromosomes) {
    const Genome families;
    tbb::parallel_for(std::size_t{0}, chromosomes_.size(), [&](std::size_t i) {
      chromosomes_[i] = families.reseeded(i + 2).chromosome(bases / chromosomes_.size());
    });
    gpualign::Reference reference;
    for (std::size_t i = 0; i < chromosomes_.size(); ++i)
      reference.add(fmt::format("chr{}", i + 1), chromosomes_[i]);
    gpualign::OutputFile index(job_.reference, {});
    gpualign::save_index(gpualign::Database(std::move(reference), false), index);
    index.commit();
  }

  /// Replaces the reads.
  void simulate(std::size_t pairs) const {
    constexpr std::size_t kChunk = 1 << 14;
    std::vector<Mates> chunks((pairs + kChunk - 1) / kChunk);
    tbb::parallel_for(std::size_t{0}, chunks.size(), [&](std::size_t chunk) {
      testing::Random random(chunk);
      for (std::size_t i = chunk * kChunk; i < std::min((chunk + 1) * kChunk, pairs); ++i)
        add_pair(i, random, chunks[chunk]);
    });
    tbb::parallel_for(0, 2, [&](int mate) {
      const std::string& path = mate == 0 ? job_.reads : *job_.mates;
      std::ofstream file(path, std::ios::binary);
      for (const Mates& chunk : chunks) file << chunk[mate];
      if (!file.flush()) throw Error("cannot write {}", path);
    });
  }

  /// Maps the reads, and discards the records.
  gpualign::Outcome map_on(Device device) { return map_to("/dev/null", device); }

  std::string records_on(Device device) {
    map_to(folder_.path("out.sam"), device);
    return folder_.read("out.sam");
  }

 private:
  using Mates = std::array<std::string, 2>;

  /// One base in 200 is a substitution, and one in 2,000 starts a gap.
  void add_pair(std::size_t number, testing::Random& random, Mates& fastq) const {
    constexpr std::size_t kLength = 150;
    Mates strands;
    do {
      const std::string& from = chromosomes_[random.between(0, Genome::kChromosomes - 1)];
      const int length = random.between(300, 400) + random.between(0, 100);
      strands[0] = from.substr(random.between(0, static_cast<int>(from.size()) - length), length);
    } while (strands[0].find('N') != std::string::npos);
    strands[1] = strands[0];
    gpualign::reverse_complement_letters(strands[0], strands[1].data());
    if (random.chance(0.5)) std::swap(strands[0], strands[1]);
    for (const int mate : {0, 1}) {
      const std::string read = random.mutate(strands[mate].substr(0, kLength + 30), 0.0067, 0.0005);
      fastq[mate] += fmt::format("@r{}\n{}\n+\n{:F<{}}\n", number, read.substr(0, kLength), "",
                                 std::min(read.size(), kLength));
    }
  }

  gpualign::Outcome map_to(const std::string& path, Device device) {
    job_.devices = {.device = device, .gpu_after_seconds = 0};
    gpualign::OutputFile output(path, {});
    gpualign::Outcome outcome = gpualign::run(
        job_, output, {.warn = [](const std::string& fault) { throw Error("{}", fault); }});
    output.commit();
    return outcome;
  }

  std::vector<std::string> chromosomes_;
  testing::Scratch folder_;
  gpualign::Job job_{.reference = folder_.path("genome.gix"),
                     .reads = folder_.path("1.fq"),
                     .mates = folder_.path("2.fq"),
                     .gpus = gpualign::linked_gpus()};
};

/// In millions of reads a second.
double rate_of(const gpualign::Outcome& run) {
  return static_cast<double>(run.tally.reads) / 1e6 /
         (run.mapping_seconds - run.stream_seconds.starting);
}

/// The time that the module's blocks measured on the GPU, or else the time of its firings.
double seconds_of(const ModuleReport& module) {
  const double on_gpu = module.counters.traffic.device_seconds;
  return on_gpu > 0 ? on_gpu : std::chrono::duration<double>(module.counters.time).count();
}

/// Prints each module's time for a read on the GPU, and on one core.
void print_modules(const gpualign::Outcome& gpu, const gpualign::Outcome& cpu) {
  const auto for_a_read = [](double seconds, const gpualign::Outcome& run) {
    return seconds * 1e9 / static_cast<double>(run.tally.reads);
  };
  for (const ModuleReport& module : gpu.report.modules) {
    if (module.counters.lanes.items == 0) continue;
    const auto on_cpu = std::ranges::find(cpu.report.modules, module.name, &ModuleReport::name);
    const double on_a_core = on_cpu == cpu.report.modules.end() ? 0 : seconds_of(*on_cpu);
    print_time_row("  " + module.name, "ns a read", for_a_read(seconds_of(module), gpu), "a core",
                   for_a_read(on_a_core, cpu));
  }
}

}  // namespace

void measure_large_genome(Scale scale, std::size_t bases) {
  LargeGenome genome(bases);
  const std::string name = fmt::format("{:.2g} Gb", static_cast<double>(bases) / 1e9);
  // There is at most one pair for each 200 bases, so that a small genome is also a quick run.
  const auto simulate = [&](double pairs) {
    genome.simulate(scale.full ? std::min(static_cast<std::size_t>(pairs), bases / 200) : 4);
  };

  simulate(250'000);
  if (genome.records_on(Device::gpu) != genome.records_on(Device::cpu))
    throw Error("the GPU's records differ from the CPU's");

  // Sixteen cores take about 10 s for these. The GPU then gets as many as it maps in that time.
  constexpr double kPairsForCpu = 2e6;
  simulate(kPairsForCpu);
  const gpualign::Outcome cpu = genome.map_on(Device::cpu);
  if (scale.full)
    simulate(std::max(rate_of(genome.map_on(Device::gpu)) * 1e6 / 2 * 10, kPairsForCpu));
  const gpualign::Outcome gpu = genome.map_on(Device::gpu);
  print_row(name + ": gpu", "M reads/s", rate_of(gpu), "all cores", rate_of(cpu),
            fmt::format("aim 20 on an H100; ready after {:.1f} s", gpu.stream_seconds.starting));
  print_modules(gpu, cpu);
  print_split(name + ": both", "M reads/s", rate_of(genome.map_on(Device::both)), rate_of(cpu),
              rate_of(gpu));
}

}  // namespace weft::bench
