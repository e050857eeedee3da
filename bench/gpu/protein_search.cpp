// Measures each sensitivity of protein search as a whole command, on a generated database of the
// size of Swiss-Prot. The time includes opening and checking the GPUs, but not reading the
// database.
#include <random>
#include <string>
#include <vector>

#include "align/job/job.hpp"
#include "bench/gpu/table.hpp"
#include "support/random.hpp"
#include "support/scratch.hpp"

namespace weft::bench {
namespace {

using gpualign::search::Sensitivity;

class ProteinSearch {
 public:
  /// Each query has about 200 relatives among the targets, as a protein has in Swiss-Prot.
  explicit ProteinSearch(Scale scale) : scale_(scale), queries_(scale.pick(1000, 2)) {
    for (std::string& query : queries_) query = protein();
    std::string text;
    for (int i = 0; i < scale.pick(486'000, 10); ++i) {
      const std::string target =
          i % 5 < 2 ? random_.mutate(random_.pick(std::span(queries_)), 0.5, 0.02, kResidues)
                    : protein();
      text += fmt::format(">t{}\n{}\n", i, target);
      residues_ += target.size();
    }
    job_.reference = folder_.write("targets.fa", text);
    job_.search = {.scoring = sw::Scoring::protein(), .top = 500, .max_evalue = 1e-5};
    job_.options.format = gpualign::Format::blast6;
    job_.read_options.alphabet = gpualign::Alphabet::protein;
    job_.gpus = gpualign::linked_gpus();
  }

  /// The CPU alone would take minutes on all the queries, so it gets the first few. Their hits must
  /// be the GPU's first.
  void measure(Sensitivity sensitivity, std::string_view aim) {
    job_.search->sensitivity = sensitivity;
    const double on_cpu = gcups_on(Device::cpu, sensitivity == Sensitivity::fast ? 1 : 20);
    const std::string first_hits = folder_.read("hits.tsv");
    const double on_gpu = gcups_on(Device::gpu, 1);
    const std::string_view name =
        gpualign::search::kSensitivityNames[static_cast<std::size_t>(sensitivity)];
    if (!folder_.read("hits.tsv").starts_with(first_hits))
      throw Error("the hits of the {} search differ on the GPU", name);
    print_row(fmt::format("protein search, {}: gpu", name), "GCUPS", on_gpu, "CPU", on_cpu, aim);
  }

 private:
  static constexpr std::string_view kResidues = "AACDEEFGGHIIKLLLMNPQRSSTVVWY";

  std::string protein() {
    const double length = std::lognormal_distribution(5.7, 0.65)(lengths_);
    return random_.text(scale_.pick(static_cast<int>(length) + 20, 40), kResidues);
  }

  /// Counts every cell of every query and target, whether or not a filter skips it.
  double gcups_on(Device device, std::size_t one_in) {
    std::string text;
    std::size_t letters = 0;
    for (std::size_t i = 0; i * one_in < queries_.size(); ++i) {
      text += fmt::format(">q{}\n{}\n", i, queries_[i]);
      letters += queries_[i].size();
    }
    job_.reads = folder_.write("queries.fa", text);
    job_.devices = {.device = device, .gpu_after_seconds = 0};
    gpualign::OutputFile output(folder_.path("hits.tsv"), {});
    const double seconds = gpualign::run(job_, output).mapping_seconds;
    output.commit();
    return static_cast<double>(letters * residues_) / seconds / 1e9;
  }

  Scale scale_;
  testing::Random random_{1};
  std::mt19937 lengths_;
  testing::Scratch folder_;
  std::vector<std::string> queries_;
  std::size_t residues_ = 0;
  gpualign::Job job_;
};

}  // namespace

void measure_protein_search(Scale scale) {
  ProteinSearch search(scale);
  search.measure(Sensitivity::exact, "target 5800");
  search.measure(Sensitivity::high, "target 15000");
  search.measure(Sensitivity::fast, "");
}

}  // namespace weft::bench
