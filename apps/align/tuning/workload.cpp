#include "align/tuning/workload.hpp"

#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <algorithm>
#include <atomic>
#include <deque>
#include <memory>

#include <weft/core/error.hpp>
#include <weft/pipeline/testbed.hpp>

#include "align/input/read_source.hpp"
#include "align/mapping/batching.hpp"
#include "align/mapping/kernels.hpp"
#include "align/mapping/mapper.hpp"

namespace gpualign {
namespace {

/// The reads, what they are mapped to, and the records that the scalar references give them.
struct TuningInput {
  std::shared_ptr<const void> owner;
  const Database& database;
  Options options;
  std::vector<Reads> batches;
  Libraries libraries;
  std::vector<std::string> records;  ///< of each batch
};

/// Like a job, it gives each thread a mapper, and each mapper whole batches.
class MappingHarness final : public weft::Harness {
 public:
  MappingHarness(std::shared_ptr<const TuningInput> input, const weft::Design& design,
                 const weft::Registry& kernels)
      : input_(std::move(input)), mapping_{input_->database, input_->options, kernels, {}} {
    for (int i = 0; i < tbb::this_task_arena::max_concurrency(); ++i)
      mappers_.emplace_back(mapping_, design);
  }

  void run() override {
    map([](std::size_t, BatchRecords&) {});
  }

  std::vector<std::string> records() {
    std::vector<std::string> all(input_->batches.size());
    map([&](std::size_t batch, BatchRecords& records) {
      TextBuffer text;
      records.write(text);
      all[batch] = text.text();
    });
    return all;
  }

  std::string check() override {
    const std::vector<std::string> all = records();
    const auto [got, wanted] = std::ranges::mismatch(all, input_->records);
    if (got == all.end()) return {};
    const auto place = std::ranges::mismatch(*got, *wanted).in1;
    return fmt::format("record {} of batch {} differs from the reference's",
                       std::count(got->begin(), place, '\n'), got - all.begin());
  }

  weft::Report report() const override {
    weft::Report sum;
    for (const Mapper& mapper : mappers_) sum += mapper.report();
    return sum;
  }

 private:
  void map(const std::function<void(std::size_t, BatchRecords&)>& visit) {
    std::atomic<std::size_t> next = 0;
    tbb::parallel_for(std::size_t{0}, mappers_.size(), [&](std::size_t thread) {
      tbb::this_task_arena::isolate([&] {
        for (std::size_t batch = next++; batch < input_->batches.size(); batch = next++)
          visit(batch, mappers_[thread].run({input_->batches[batch]}, input_->libraries));
      });
    });
  }

  std::shared_ptr<const TuningInput> input_;
  Mapping mapping_;
  std::deque<Mapper> mappers_;
};

/// A workload has one batch for each core.
std::size_t batches_wanted() { return tbb::info::default_concurrency(); }

/// The number of reads or pairs in a workload. With long reads, or in an exhaustive search, it is
/// about as many as the scalar reference can check in a second.
std::size_t fragments_for(const TuningSetup& setup, std::size_t reference_bases,
                          std::size_t read_bases) {
  constexpr std::size_t kCellsOfABatch = 120'000'000;
  constexpr std::size_t kBasesOfABatch = 1'250'000;
  if (setup.fragments) return *setup.fragments;
  if (!setup.exhaustive) {
    return batches_wanted() *
           std::clamp<std::size_t>(kBasesOfABatch / std::max<std::size_t>(read_bases, 1), 1,
                                   kMappingBatch);
  }
  const std::size_t cells = std::max<std::size_t>(2 * reference_bases * read_bases, 1);
  return std::clamp<std::size_t>(batches_wanted() * kCellsOfABatch / cells, 1,
                                 batches_wanted() * kExhaustiveBatch);
}

weft::Workload workload_of(const TuningSetup& setup, std::shared_ptr<const void> owner,
                           const Database& database, Reads reads) {
  const Reads prefix = Reads(reads).take(kPrefix);
  const auto input = std::make_shared<TuningInput>(std::move(owner), database);
  input->options.exhaustive = setup.exhaustive;
  const std::size_t size =
      std::min((reads.fragments() - 1) / batches_wanted() + 1, usual_batch(setup.exhaustive));
  while (!reads.all.empty()) input->batches.push_back(reads.take(size));

  const weft::ReferenceDesign reference(setup.design, setup.kernels);
  if (prefix.paired) {
    Mapper mapper({database, input->options, reference.kernels, {}}, reference.design);
    std::vector<InsertSample> samples;
    std::vector<std::optional<InsertSample>> of_pairs;
    mapper.run({prefix}, {}).add_insert_samples(of_pairs);
    for (const std::optional<InsertSample>& sample : of_pairs) {
      if (sample) samples.push_back(*sample);
    }
    input->libraries = Libraries(fit_library(samples));
  }
  input->records = MappingHarness(input, reference.design, reference.kernels).records();
  weft::Workload workload;
  workload.harness = [input](const weft::Design& design, const weft::Registry& kernels) {
    return std::make_unique<MappingHarness>(input, design, kernels);
  };
  workload.features = features_of(prefix);
  workload.graph_for_each_thread = true;
  return workload;
}

}  // namespace

std::optional<bool> search_kind_of(const weft::Design& design) {
  for (const bool exhaustive : {false, true}) {
    weft::Registry kernels;
    add_aligner_kernels(kernels, exhaustive);
    try {
      kernels.check(design, weft::type_name(typeid(ReadIndex)),
                    weft::type_name(typeid(AlignmentRecord)));
      return exhaustive;
    } catch (const weft::Error&) {
      continue;
    }
  }
  return std::nullopt;
}

std::vector<ReadRecipe> read_suite(bool exhaustive) {
  std::vector<ReadRecipe> suite;
  const auto add = [&](const char* family, std::size_t length, bool gapped, double redrawn) {
    suite.push_back(
        {fmt::format("{} {}", family, length),
         {exhaustive ? 6'000U : 4'000'000U, 0, exhaustive, gapped, 1, length, redrawn}});
  };
  add("gapped", 150, true, 0.04);
  add("close", 100, false, 0.01);
  add("distant", 250, true, 0.1);
  if (exhaustive) return suite;
  add("gapped", 250, true, 0.02);
  add("close", 150, false, 0.01);
  add("distant", 100, true, 0.1);
  add("long", 8000, true, 0.06);
  return suite;
}

weft::Workload generated_workload(const TuningSetup& setup, ReadRecipe recipe) {
  recipe.setup.reads = fragments_for(setup, recipe.setup.genome_length, recipe.setup.read_length);
  const auto sample = std::make_shared<SampleReads>(recipe.setup);
  return workload_of(setup, sample, sample->database(), sample->reads());
}

weft::Workload read_workload(const TuningSetup& setup, const std::string& reference,
                             const std::string& reads, const std::optional<std::string>& mates) {
  struct Files {
    Database database;
    ReadBatch batch;
  };
  DatabaseFile contigs(reference);
  ReadSource source(reads, mates);
  const std::shared_ptr<Files> files(new Files{contigs.load(setup.exhaustive)});
  const std::size_t max_fragments =
      setup.fragments.value_or(batches_wanted() * usual_batch(setup.exhaustive));
  if (!source.next(files->batch, max_fragments, kBatchBytes * (max_fragments / kMappingBatch + 1)))
    throw weft::Error("{} holds no reads", reads);
  files->batch.parse();
  Reads all = files->batch.view();
  const std::size_t wanted =
      fragments_for(setup, files->database.symbols.size(), all.bases.size() / all.fragments());
  return workload_of(setup, files, files->database, all.take(wanted));
}

}  // namespace gpualign
