#include "align/mapping/mapping_runner.hpp"

#include <oneapi/tbb/task_arena.h>

#include <algorithm>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "align/batch/sample.hpp"
#include "align/mapping/batching.hpp"

namespace gpualign {
namespace {

/// Throws unless the GPU maps a sample as the CPU does. The sample has the job's scores, but is
/// generated: in an exhaustive search, one of the job's own reads could take the CPU minutes.
void check_gpu(const Mapping& job, const weft::Design& design, const weft::OpenGpu& gpu) {
  const SampleReads sample({.genome_length = 3000,
                            .reads = job.options.exhaustive ? 2U : 32U,
                            .exhaustive = job.options.exhaustive,
                            .gapped = true});
  Options options = job.options;
  options.min_score = std::min(options.min_score, 30 * options.match);
  const auto records_under = [&](const weft::Design& chosen, std::any stream) {
    TextBuffer records;
    Mapper({sample.database(), options, job.kernels}, chosen, std::move(stream))
        .run({sample.reads()}, {})
        .write(records);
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

weft::RunnerSetup completed(weft::RunnerSetup setup, const Mapping& mapping,
                            const DesignSpace& design_space, const Reads& prefix,
                            std::optional<std::size_t> batch_size) {
  setup.cpu_batch = batch_size.value_or(usual_batch(mapping.options.exhaustive));
  setup.max_batch = batch_size.value_or(setup.max_batch);
  setup.min_seconds = min_seconds_for(prefix, mapping.database);
  setup.gpu_design = [&design_space, features = features_of(prefix)] {
    return design_space.gpu_design_for(features);
  };
  setup.check_gpu = std::bind_front(check_gpu, std::cref(mapping));
  return setup;
}

}  // namespace

MappingRunner::MappingRunner(weft::RunnerSetup setup, const Mapping& mapping,
                             const DesignSpace& design_space, const Reads& prefix,
                             std::optional<std::size_t> batch_size)
    : Runner(completed(std::move(setup), mapping, design_space, prefix, batch_size),
             [&mapping](const weft::Design& design, std::any stream) {
               return std::make_unique<Mapper>(mapping, design, std::move(stream));
             }) {}

Library map_portion(Portion& portion, const Library& given, weft::Worker<Mapper>& worker,
                    const std::function<void(BatchRecords&)>& visit) {
  const Reads reads = portion.reads();
  const auto map_sample = [&](const Reads& sample, std::vector<InsertSample>& inserts) {
    worker.run_sample(
        Fragments{sample},
        [&](const BatchRecords& records, std::size_t) { records.add_insert_samples(inserts); },
        Libraries());
  };
  const Libraries libraries = portion.libraries(map_sample).value_or(Libraries(given));
  worker.run(
      Fragments{reads}, [&](BatchRecords& records, std::size_t) { visit(records); }, libraries);
  return libraries.at(reads.number_of(reads.fragments() - 1));
}

}  // namespace gpualign
