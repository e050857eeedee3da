#include "align/api/stream_aligner.hpp"

#include <oneapi/tbb/task_arena.h>

#include <algorithm>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "align/batch/sample.hpp"
#include "align/mapping/batching.hpp"
#include "align/mapping/read_kind.hpp"

namespace gpualign {
namespace {

/// Throws unless the GPU maps a sample as the CPU does. The sample has the job's scores, but is
/// generated: in an exhaustive search, one of the job's own reads could take the CPU minutes.
void check_gpu(const Mapping& job, const weft::Design& design, const weft::OpenGpu& gpu) {
  const bool exhaustive = job.options.exhaustive;
  const SampleReads pairs({.genome_length = 3000,
                           .reads = exhaustive ? 2U : 32U,
                           .exhaustive = exhaustive,
                           .gapped = true});
  const SampleReads long_reads(
      {.genome_length = 3000, .reads = 2, .gapped = true, .read_length = 800, .redrawn = 0.1});
  Options options = job.options;
  options.min_score = std::min(options.min_score, 30 * options.match);
  const auto records_under = [&](const weft::Design& chosen, const std::any& stream) {
    TextBuffer records;
    for (const SampleReads* sample : {&pairs, &long_reads}) {
      if (exhaustive && sample == &long_reads) break;
      Reads reads = sample->reads();
      reads.paired = sample == &pairs;
      Mapper({sample->database(), options, job.kernels}, chosen, stream)
          .run({reads}, {}, Want::output)
          .write(records);
    }
    return std::string(records.text());
  };
  weft::Design on_cpu = design;
  for (weft::ModuleDesign& module : on_cpu.modules)
    module.settings.erase(std::string(weft::kDevice));
  if (records_under(design, gpu.new_stream()) != records_under(on_cpu, {}))
    throw weft::DeviceError("its records for a sample differ from the CPU's");
}

/// A lower bound on the time of an exhaustive search for the prefix. It is 0 in seeded mapping.
double min_seconds_for(const Reads& prefix, const Database& database) {
  constexpr double kMaxCellsPerSecond = 3e10;  // on one core
  const double cells =
      2.0 * static_cast<double>(prefix.bases.size()) * static_cast<double>(database.symbols.size());
  return cells / kMaxCellsPerSecond / tbb::this_task_arena::max_concurrency();
}

}  // namespace

StreamAligner::ReusableRunner::ReusableRunner(const StreamAligner& aligner, const Options& learned,
                                              const Feed& feed)
    : options(learned),
      mapping{aligner.database_, options, aligner.design_space_.kernels,
              aligner.request_.read_group},
      runner(aligner.setup_for(mapping, feed), [this](const weft::Design& design, std::any stream) {
        return std::make_unique<Mapper>(mapping, design, std::move(stream));
      }) {}

std::optional<LibraryLearner> StreamAligner::learner_for(const FragmentSource& source) const {
  if (!source.paired() || request_.library) return std::nullopt;
  return LibraryLearner(options().exhaustive);
}

std::shared_ptr<StreamAligner::ReusableRunner> StreamAligner::runner_for(const Feed& feed) {
  const Options learned = with_kind_of_reads(options(), database_, feed.prefix());
  const std::scoped_lock lock(mutex_);
  if (!latest_ || latest_->options != learned)
    latest_ = std::make_shared<ReusableRunner>(*this, learned, feed);
  return latest_;
}

weft::RunnerSetup StreamAligner::setup_for(const Mapping& mapping, const Feed& feed) const {
  weft::RunnerSetup setup = make_setup_(design_space_, feed);
  setup.cpu_batch = request_.batch_size.value_or(usual_batch(options().exhaustive));
  setup.max_batch = request_.batch_size.value_or(setup.max_batch);
  setup.min_seconds = min_seconds_for(feed.prefix(), database_);
  setup.gpu_design = [this, features = features_of(feed.prefix())] {
    return design_space_.gpu_design_for(features);
  };
  setup.check_gpu = std::bind_front(check_gpu, std::cref(mapping));
  return setup;
}

Library StreamAligner::map_portion(
    Portion& portion, weft::Worker<Mapper>& worker,
    const std::function<void(BatchRecords&, std::size_t)>& visit) const {
  const Reads reads = portion.reads();
  const auto map_sample = [&](const Reads& sample, std::vector<InsertSample>& inserts) {
    worker.run_sample(
        Fragments{sample},
        [&](const BatchRecords& records, std::size_t) { records.add_insert_samples(inserts); },
        Libraries());
  };
  const Libraries libraries =
      portion.libraries(map_sample).value_or(Libraries(request_.library.value_or(Library())));
  worker.run(Fragments{reads}, visit, libraries, request_.want);
  return libraries.at(reads.number_of(reads.fragments() - 1));
}

}  // namespace gpualign
