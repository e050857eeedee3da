// Searches a database for a stream of queries. The public Searcher and the command line both search
// through this class.
#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <weft/pipeline/runner.hpp>

#include "align/api/batch_handlers.hpp"
#include "align/input/fragment_source.hpp"
#include "align/mapping/design_space.hpp"
#include "align/search/batch_limits.hpp"
#include "align/search/query_search.hpp"

namespace gpualign {

/// Loads a design file, or the built-in one for the request, and applies `--set`'s settings. Throws
/// if the design is for another kind of search.
DesignSpace load_search_space(const search::Request& request,
                              const std::optional<std::string>& file = {},
                              const std::vector<std::string>& settings = {});

/// Create and use it in one oneTBB arena. Several threads may each search a stream at once.
class StreamSearcher {
 public:
  /// `setup` gives the designs and the devices. `batch_size` is in queries.
  StreamSearcher(search::Request request, search::TargetStore store, search::MemoryBudget budget,
                 DesignSpace designs, weft::RunnerSetup setup,
                 std::optional<std::size_t> batch_size = {});

  const search::Search& shared() const { return data_->search; }
  const weft::Runner<search::QuerySearch>& runner() const { return runner_; }

  /// `input_bytes` are those of all the source's batches, if they are known. They give the
  /// progress, and let a fast search divide the queries evenly among the threads.
  template <class Results>
  void search(FragmentSource& source, std::optional<std::size_t> input_bytes,
              const BatchHandlers<const search::QueryHits, Results>& handlers) {
    struct Batch {
      ReadBatch queries;
      std::optional<double> done;
      Results results;
    };
    double bytes_read = 0;
    const auto read = [&](Batch& batch, std::size_t max_queries, weft::Device device) {
      const search::BatchLimits limits = search::batch_limits(shared(), device, input_bytes);
      const bool more =
          source.next(batch.queries, std::min(max_queries, limits.queries), limits.bytes);
      bytes_read += static_cast<double>(batch.queries.bytes());
      if (input_bytes > 0)
        batch.done = std::min(bytes_read / static_cast<double>(*input_bytes), 1.0);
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
    const search::Search search;
    const DesignSpace designs;
  };

  weft::RunnerSetup completed(weft::RunnerSetup setup, std::optional<std::size_t> batch_size) const;

  const std::shared_ptr<const GraphData> data_;
  weft::Runner<search::QuerySearch> runner_;
};

}  // namespace gpualign
