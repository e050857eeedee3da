#include "align/api/stream_aligner.hpp"

#include <oneapi/tbb/task_arena.h>

#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "align/api/device_check.hpp"
#include "align/files/printable.hpp"
#include "align/mapping/read_kind.hpp"

namespace gpualign {
namespace {

/// A lower bound on the time of an exhaustive search for the prefix. It is 0 in seeded mapping.
double min_seconds_for(const Reads& prefix, const Database& database) {
  constexpr double kMaxCellsPerSecond = 3e10;  // on one core
  const double cells =
      2.0 * static_cast<double>(prefix.bases.size()) * static_cast<double>(database.symbols.size());
  return cells / kMaxCellsPerSecond / tbb::this_task_arena::max_concurrency();
}

/// Whether the design chooses the devices, and keeps some modules on the CPU. A GPU's batch then
/// takes much of the host's time, so a few large batches would leave most threads idle.
bool divides_modules(const weft::Design& design) {
  std::size_t chosen = 0;
  std::size_t on_gpu = 0;
  for (const weft::ModuleDesign& module : design.modules) {
    const auto device = module.settings.find(std::string(weft::kDevice));
    if (device == module.settings.end()) continue;
    ++chosen;
    if (weft::device_named(device->second) != weft::Device::cpu) ++on_gpu;
  }
  return chosen > 0 && on_gpu < design.modules.size();
}

/// In exhaustive mapping against a large reference, one read takes a core longer than a whole batch
/// takes a GPU. Most batches then go unchecked.
weft::SpotCheck spot_check_for(const Database& database) {
  constexpr std::size_t kMaxQuickReference = 100'000;
  return {.min_items = database.symbols.size() > kMaxQuickReference ? 0U : 1U};
}

std::string output_of(BatchRecords& records, std::size_t first, std::size_t count) {
  TextBuffer output;
  records.write(output, first, count);
  return std::string(output.text());
}

std::vector<std::optional<InsertSample>> inserts_of(const Reads& pairs,
                                                    weft::Worker<Mapper>& worker) {
  std::vector<std::optional<InsertSample>> inserts;
  worker.run_sample(
      Fragments{pairs},
      [&](const BatchRecords& records, std::size_t) { records.add_insert_samples(inserts); },
      Libraries());
  return inserts;
}

}  // namespace

StreamAligner::ReusableRunner::ReusableRunner(const StreamAligner& aligner, const Options& learned,
                                              const Feed& feed)
    : data(new GraphData{aligner.database_, aligner.design_space_, learned,
                         aligner.request_.read_group}),
      runner(aligner.setup_for(data, feed),
             [&mapping = data->mapping](const weft::Design& design, std::any stream) {
               return std::make_unique<Mapper>(mapping, design, std::move(stream));
             }) {}

std::optional<LibraryLearner> StreamAligner::learner_for(const FragmentSource& source) const {
  if (!source.paired() || request_.library) return std::nullopt;
  return LibraryLearner(options().exhaustive);
}

std::shared_ptr<StreamAligner::ReusableRunner> StreamAligner::runner_for(const Feed& feed) {
  const Options learned = with_kind_of_reads(options(), *database_, feed.prefix());
  const std::scoped_lock lock(mutex_);
  if (!latest_ || latest_->data->options != learned)
    latest_ = std::make_shared<ReusableRunner>(*this, learned, feed);
  return latest_;
}

weft::RunnerSetup StreamAligner::setup_for(const std::shared_ptr<const GraphData>& data,
                                           const Feed& feed) const {
  const Reads prefix = feed.prefix();
  weft::RunnerSetup setup = make_setup_(*design_space_, feed);
  setup.cpu_batch = request_.batch_size.value_or(usual_batch(options().exhaustive));
  setup.fills_gpus = !options().exhaustive && !divides_modules(setup.design);
  setup.max_batch =
      request_.batch_size.value_or(setup.fills_gpus ? gpu_batch_for(prefix) : setup.max_batch);
  setup.min_seconds = min_seconds_for(prefix, *database_);
  setup.spot_check = spot_check_for(*database_);
  setup.gpu_design = [&designs = *design_space_, features = features_of(prefix)] {
    return designs.gpu_design_for(features);
  };
  setup.check_gpu = std::bind_front(check_gpu, std::cref(data->mapping));
  setup.owner = data;
  return setup;
}

Library StreamAligner::map_portion(
    Portion& portion, weft::Worker<Mapper>& worker,
    const std::function<void(BatchRecords&, std::size_t)>& visit) const {
  // The samples come first, since the threads of later portions wait for them.
  const auto map_sample = [&](const Reads& pairs) { return inserts_of(pairs, worker); };
  const Libraries libraries =
      portion.libraries(map_sample).value_or(Libraries(request_.library.value_or(Library())));
  const RawReads reads = portion.reads();
  try {
    worker.run_checked(reads, output_of, visit, libraries, request_.want);
  } catch (const weft::WrongAnswer& wrong) {
    throw weft::Error(
        "{} and the CPU give different records for the read {}, so any records that were written "
        "may be wrong; map again with --device cpu",
        wrong.gpu, excerpt(ReadParser().parse(reads.subspan(wrong.item, 1)).all.front().name));
  }
  return libraries.at(reads.number_of(reads.size() - 1));
}

}  // namespace gpualign
