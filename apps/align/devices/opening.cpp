#include "align/devices/opening.hpp"

#include <algorithm>
#include <numeric>

#include "align/batch/sample.hpp"

namespace gpualign {
namespace {

weft::Design wholly_on_cpu(weft::Design design) {
  for (weft::ModuleDesign& module : design.modules)
    module.settings.erase(std::string(weft::kDevice));
  return design;
}

/// The job's design and scores on generated reads: one of the job's own could take the CPU minutes.
class SelfCheck {
 public:
  SelfCheck(const Mapping& job, const weft::Design& design)
      : sample_({.genome_length = 3000,
                 .reads = job.options.exhaustive ? 2U : 32U,
                 .exhaustive = job.options.exhaustive,
                 .gapped = true}),
        options_(job.options),
        mapping_{sample_.database(), options_, job.kernels},
        design_(design) {
    options_.least_score = std::min(options_.least_score, 30 * options_.match);
    expected_ = records_by(wholly_on_cpu(design), {});
  }

  void expect_passed_by(const Card& card) const {
    if (records_by(design_, card.new_stream()) != expected_) {
      throw weft::DeviceError("its records for a sample differ from the CPU's");
    }
  }

 private:
  std::string records_by(const weft::Design& design, std::any stream) const {
    TextBuffer records;
    Mapper(mapping_, design, std::move(stream)).map(sample_.reads(), {}).write(records);
    return std::string(records.text());
  }

  const SampleReads sample_;
  Options options_;
  const Mapping mapping_;
  const weft::Design& design_;
  std::string expected_;
};

}  // namespace

void expect_a_gpu(const GpuBackEnd& back_end) {
  if (!back_end.built)
    throw weft::DeviceError("there is no GPU to use: this program was built without CUDA");
  if (back_end.count() == 0) {
    throw weft::DeviceError(
        "there is no GPU to use: no NVIDIA card was found, or its driver is missing or too old");
  }
}

Opening open_gpus(const DeviceRequest& request, const Mapping& mapping,
                  const weft::Design& design) {
  const int count = request.back_end.count();
  if (count == 0) return {};
  std::vector<int> numbers = request.gpus;
  if (numbers.empty()) {
    numbers.resize(count);
    std::iota(numbers.begin(), numbers.end(), 0);
  }
  const SelfCheck check(mapping, design);
  Opening opening;
  for (const int number : numbers) {
    try {
      if (number >= count)
        throw weft::DeviceError("there is no such GPU: this machine has {}", count);
      // It is opened twice, so that the job's memory holds nothing of the sample.
      check.expect_passed_by(request.back_end.open(number, request.memory));
      Card card = request.back_end.open(number, request.memory);
      const Mapper sends_the_index(mapping, design, card.new_stream());
      card.name = fmt::format("GPU {} ({})", number, card.name);
      opening.cards.push_back(std::move(card));
    } catch (const weft::Error& error) {
      opening.faults.push_back(fmt::format("GPU {}: {}", number, error.what()));
    }
  }
  return opening;
}

}  // namespace gpualign
