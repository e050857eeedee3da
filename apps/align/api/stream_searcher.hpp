// Searches a database for a stream of queries. The public Searcher and the command line both search
// through this class.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <weft/pipeline/placement.hpp>
#include <weft/pipeline/runner.hpp>
#include <weft_designs/load.hpp>

#include "align/api/batch_handlers.hpp"
#include "align/input/fragment_source.hpp"
#include "align/mapping/design_space.hpp"
#include "align/search/query_search.hpp"
#include "align/search/random_search.hpp"

namespace gpualign {

/// Loads a design file, or the built-in one for database search, and applies `--set`'s settings.
inline DesignSpace load_search_space(const std::optional<std::string>& file = {},
                                     const std::vector<std::string>& settings = {}) {
  weft::Registry kernels;
  search::add_kernels(kernels);
  const weft::designs::Space whole =
      weft::designs::load(file.value_or(search::kBuiltInDesign), kernels);
  return {std::move(kernels), whole.pinned(settings), whole};
}

/// Create and use it in one oneTBB arena. Several threads may each search a stream at once.
class StreamSearcher {
 public:
  /// `setup` gives the designs and the devices. `batch_size` is in queries.
  StreamSearcher(search::Targets targets, search::Request request, DesignSpace designs,
                 weft::RunnerSetup setup, std::optional<std::size_t> batch_size = {})
      : data_(new GraphData{std::move(targets), std::move(request), std::move(designs)}),
        runner_(completed(std::move(setup), batch_size),
                [&data = *data_](const weft::Design& design, std::any stream) {
                  return std::make_unique<search::QuerySearch>(
                      data.scope, design, data.designs.kernels, std::move(stream));
                }) {}

  const search::Scope& scope() const { return data_->scope; }
  const weft::Runner<search::QuerySearch>& runner() const { return runner_; }

  template <class Results>
  void search(FragmentSource& source,
              const BatchHandlers<const search::QueryHits, Results>& handlers) {
    struct Batch {
      ReadBatch queries;
      std::optional<double> done;
      Results results;
    };
    // With this many cells of the DP matrix, a batch takes a fraction of a second.
    constexpr std::size_t kBatchCells = 2'000'000'000;
    const auto max_bytes =
        std::min<std::size_t>(kBatchCells / data_->targets.total_length, 1 << 22);
    const auto read = [&](Batch& batch, std::size_t max_queries) {
      const bool more = source.next(batch.queries, max_queries, max_bytes);
      batch.done = source.progress();
      return more;
    };
    const auto work = [&](Batch& batch, weft::Worker<search::QuerySearch>& worker) {
      batch.queries.parse();
      worker.run(Fragments{batch.queries.view()}, [&](const search::QueryHits& found, std::size_t) {
        handlers.add(found, batch.results);
      });
      handlers.finish(batch.results);
    };
    runner_.run<Batch>(read, work,
                       [&](Batch& batch) { handlers.write(batch.results, batch.done); });
  }

 private:
  /// All that the graphs refer to. A GPU that is still opening shares it, and may outlive the job.
  struct GraphData {
    const search::Targets targets;
    const search::Request request;
    const DesignSpace designs;
    const search::Scope scope{request, targets};
  };

  weft::RunnerSetup completed(weft::RunnerSetup setup,
                              std::optional<std::size_t> batch_size) const {
    // A GPU may be slower, since it aligns one hit at a time. So it is used only if asked for.
    if (setup.devices.gpus.empty() && weft::demand_of(setup.design) == weft::Device::cpu)
      setup.devices.device = setup.devices.device.value_or(weft::Device::cpu);
    setup.cpu_batch = batch_size.value_or(1024);
    setup.max_batch = batch_size.value_or(setup.max_batch);
    setup.gpu_design = [&data = *data_] { return data.designs.gpu_design_for({}); };
    setup.check_gpu = [&data = *data_](const weft::Design& design, const weft::OpenGpu& gpu) {
      const search::RandomSearch sample(data.request.scoring, 8, 1);
      const auto hits_under = [&](const weft::Design& chosen, std::any stream) {
        return search::QuerySearch(sample.context, chosen, data.designs.kernels, std::move(stream))
            .hits_of(sample.queries);
      };
      if (hits_under(design, gpu.new_stream()) !=
          hits_under(load_search_space().space.design(), {}))
        throw weft::DeviceError("its hits for a sample differ from the CPU's");
    };
    setup.owner = data_;
    return setup;
  }

  const std::shared_ptr<const GraphData> data_;
  weft::Runner<search::QuerySearch> runner_;
};

}  // namespace gpualign
