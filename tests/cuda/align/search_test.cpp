#include "align/trial.hpp"
#include "cuda/on_device.hpp"
#include "support/every_design.hpp"

namespace gpualign::testing {
namespace {

using weft::Device;
using weft::testing::OnDevice;

/// A database search of sequences that are given in code.
struct SearchTrial {
  std::vector<std::string> targets;
  std::vector<std::string> queries;
  search::Request request;
  std::vector<std::string> settings;
  std::optional<std::size_t> batch_size;
  Outcome outcome;

  static std::string fasta(const std::vector<std::string>& sequences) {
    std::string text;
    for (std::size_t i = 0; i < sequences.size(); ++i)
      text += fmt::format(">s{}\n{}\n", i, sequences[i]);
    return text;
  }

  std::string hits_on(std::optional<Device> device) {
    const weft::testing::Scratch folder;
    Job job{.reference = folder.write("targets.fa", fasta(targets)),
            .reads = folder.write("queries.fa", fasta(queries)),
            .settings = settings,
            .batch_size = batch_size,
            .devices = {.device = device, .gpu_after_seconds = 0},
            .gpus = linked_gpus()};
    job.search = request;
    job.search->columns = "std score qseq sseq";
    job.options.format = Format::blast6;
    job.read_options.alphabet = request.has_dna_queries() ? Alphabet::dna : Alphabet::protein;
    OutputFile output(folder.path("hits.tsv"), {});
    outcome = weft::testing::with_threads(1, [&] { return gpualign::run(job, output); });
    output.commit();
    return folder.read("hits.tsv");
  }

  /// The names of the modules that had all their items on a GPU in the last run.
  std::vector<std::string> modules_on_gpu() const {
    std::vector<std::string> names;
    for (const weft::ModuleReport& module : outcome.report.modules) {
      const weft::ModuleCounters& counters = module.counters;
      if (counters.items_on_gpu > 0 && counters.items_on_gpu == counters.lanes.items)
        names.push_back(module.name);
    }
    return names;
  }

  void expect_the_cpus_hits(std::ptrdiff_t min_hits) {
    const std::string expected = hits_on(Device::cpu);
    EXPECT_GE(std::ranges::count(expected, '\n'), min_hits);
    EXPECT_EQ(hits_on(Device::gpu), expected);
    EXPECT_EQ(modules_on_gpu(), (std::vector<std::string>{"probe", "score", "keep", "trace"}));
  }
};

SearchTrial protein_trial() {
  constexpr const char* kAminoAcids = "ACDEFGHIKLMNPQRSTVWY";
  Random random(1);
  SearchTrial trial{.queries = {random.text(50, kAminoAcids), "W", random.text(70, kAminoAcids)},
                    .request = {.scoring = weft::sw::Scoring::protein(), .top = 3}};
  for (int i = 0; i < 8; ++i) {
    const std::string& query = trial.queries[i % 2 == 0 ? 0 : 2];
    trial.targets.push_back(random.text(random.between(5, 60), kAminoAcids) +
                            random.mutate(query, 0.2, 0.03, kAminoAcids));
  }
  return trial;
}

TEST_F(OnDevice, AProteinSearchGivesTheCpusHits) {
  SearchTrial trial = protein_trial();
  trial.expect_the_cpus_hits(9);
  trial.request.max_evalue = 1e-3;
  trial.expect_the_cpus_hits(6);
}

TEST_F(OnDevice, EveryFilterOfProteinsGivesTheCpusHits) {
  SearchTrial trial = protein_trial();
  trial.request.max_evalue = 1e-3;
  for (const auto sensitivity : {search::Sensitivity::high, search::Sensitivity::fast}) {
    trial.request.sensitivity = sensitivity;
    trial.expect_the_cpus_hits(6);
  }
}

TEST_F(OnDevice, ATranslatedSearchGivesTheCpusHits) {
  Random random(3);
  SearchTrial trial{.queries = {random.text(100)},
                    .request = {.scoring = weft::sw::Scoring::protein(), .top = 2}};
  const search::GeneticCode& code = trial.request.translation.emplace();
  for (const std::uint32_t frame : {1, 3, 5})
    trial.targets.push_back(code.translate(trial.queries[0], {frame}) + "MKV");
  trial.expect_the_cpus_hits(2);
}

TEST_F(OnDevice, ADatabaseIsCopiedToTheGpuOnlyOnceIfItFits) {
  SearchTrial trial = protein_trial();
  trial.request.max_evalue = 1e-3;
  const auto bytes_for = [&](std::size_t batches) {
    trial.queries.assign(batches, "MWCHFYWKDE");
    trial.hits_on(Device::gpu);
    return trial.outcome.report.traffic().bytes_to_device;
  };
  trial.batch_size = 1;
  trial.targets.assign(20, std::string(500, 'A'));
  EXPECT_LT(bytes_for(3) - bytes_for(2), 20 * 500);
}

TEST_F(OnDevice, ADnaSearchGivesTheCpusHitsInSeveralWindowsAndOnBothStrands) {
  Random random(2);
  const std::string gene = random.text(30) + "CACACACACACACACACACACACACACACA" + random.text(20);
  SearchTrial trial{.targets = {gene + random.text(4200) + other_strand(gene),
                                random.mutate(gene, 0.05, 0.02), gene.substr(10, 50)},
                    .queries = {gene},
                    .request = {.scoring = weft::sw::Scoring::dna(2, 3, {5, 2}), .top = 3}};
  trial.request.max_evalue = 1e-3;
  trial.expect_the_cpus_hits(3);
  trial.request.sensitivity = search::Sensitivity::fast;
  trial.expect_the_cpus_hits(3);
}

TEST_F(OnDevice, ASearchOnBothDevicesGivesQueriesToEach) {
  SearchTrial trial = protein_trial();
  const std::string expected = trial.hits_on(Device::cpu);
  EXPECT_EQ(trial.hits_on(Device::both), expected);
  EXPECT_GT(trial.outcome.devices.at(0).items, 0);
  EXPECT_GT(trial.outcome.devices.at(1).items, 0);
}

TEST_F(OnDevice, ASearchUsesAGpuOnlyForTheModulesThatItIsAskedTo) {
  SearchTrial trial = protein_trial();
  const std::string expected = trial.hits_on(std::nullopt);
  EXPECT_EQ(trial.outcome.devices.size(), 1);
  EXPECT_EQ(trial.modules_on_gpu(), std::vector<std::string>());
  trial.settings = {"score.device=gpu", "trace.device=gpu"};
  EXPECT_EQ(trial.hits_on(std::nullopt), expected);
  EXPECT_EQ(trial.modules_on_gpu(), (std::vector<std::string>{"score", "trace"}));
}

}  // namespace
}  // namespace gpualign::testing
