// Measures the aligner on each device, from a file of reads to a file of records. The time includes
// opening and checking the GPUs, but not indexing.
#include <string>

#include "align/job/job.hpp"
#include "bench/gpu/table.hpp"
#include "support/random.hpp"
#include "support/scratch.hpp"

namespace weft::bench {
namespace {

constexpr int kReadLength = 150;

class Race {
 public:
  Race(Scale scale, bool exhaustive, int genome_length)
      : scale_(scale), genome_(random_.text(genome_length)) {
    job_.reference = folder_.write("ref.fa", ">genome\n" + genome_ + '\n');
    job_.options.exhaustive = exhaustive;
    job_.gpus = gpualign::linked_gpus();
  }

  void use_reads(int count) {
    std::string text;
    for (int i = 0; i < count; ++i) {
      const int from = random_.between(0, static_cast<int>(genome_.size()) - 2 * kReadLength);
      const std::string read = random_.mutate(genome_.substr(from, kReadLength + 20), 0.01, 0.0005);
      text += fmt::format(">r{}\n{}\n", i, read.substr(0, kReadLength));
    }
    job_.reads = folder_.write("reads.fa", text);
    reads_ = count;
    records_.clear();
  }

  /// Returns reads per second. Throws unless all devices give the same records.
  double rate_on(Device device) {
    job_.devices = {.device = device, .gpu_after_seconds = 0};
    const gpualign::Listener strict{
        .warn = [](const std::string& fault) { throw Error("{}", fault); }};
    const double seconds = scale_.median_of([&] {
      gpualign::OutputFile output(folder_.path("out.sam"), {});
      const gpualign::Outcome outcome = gpualign::run(job_, output, strict);
      output.commit();
      return outcome.mapping_seconds;
    });
    const std::string records = folder_.read("out.sam");
    if (!records_.empty() && records != records_)
      throw Error("the records on '{}' differ", name_of(device));
    records_ = records;
    return reads_ / seconds;
  }

 private:
  Scale scale_;
  testing::Random random_{1};
  testing::Scratch folder_;
  std::string genome_;
  gpualign::Job job_;
  int reads_ = 0;
  std::string records_;
};

}  // namespace

void measure_aligner(Scale scale, double scan_rate) {
  Race mapping(scale, false, scale.pick(50'000'000, 5000));
  mapping.use_reads(scale.pick(4'000'000, 20));
  const auto mapped_on = [&](Device device) { return mapping.rate_on(device) / 1e6; };
  const double cpu = mapped_on(Device::cpu);
  const double gpu = mapped_on(Device::gpu);
  print_row("mapping: gpu", "M reads/s", gpu, "CPU", cpu);
  print_split("mapping: both", "M reads/s", mapped_on(Device::both), cpu, gpu);

  // The CPU alone would take minutes on as many reads as a GPU needs.
  const int genome_length = scale.pick(5'000'000, 1000);
  Race search(scale, true, genome_length);
  const auto searched_on = [&](Device device) {
    return search.rate_on(device) * 2 * kReadLength * genome_length / 1e9;
  };
  search.use_reads(scale.pick(256, 2));
  const double few_on_cpu = searched_on(Device::cpu);
  print_row("exhaustive, few reads: gpu", "GCUPS", searched_on(Device::gpu), "CPU", few_on_cpu);
  search.use_reads(scale.pick(8192, 2));
  const double many_on_gpu = searched_on(Device::gpu);
  print_row("exhaustive: gpu", "GCUPS", many_on_gpu, "its kernel", scan_rate, "target ratio 0.70");
  print_split("exhaustive: both", "GCUPS", searched_on(Device::both), few_on_cpu, many_on_gpu);
}

}  // namespace weft::bench
