// Searches a database for a stream of queries. The public Searcher and the command line both search
// through this class.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <weft_designs/load.hpp>

#include "align/api/batch_handlers.hpp"
#include "align/input/fragment_source.hpp"
#include "align/mapping/design_space.hpp"
#include "align/search/query_search.hpp"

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
  StreamSearcher(search::Targets targets, search::Request request, weft::Registry kernels,
                 weft::RunnerSetup setup, std::optional<std::size_t> batch_size = {})
      : targets_(std::move(targets)),
        request_(std::move(request)),
        kernels_(std::move(kernels)),
        runner_(std::move(setup), scope_, kernels_,
                batch_size.value_or(search::SearchRunner::kUsualBatch)) {}

  const search::Scope& scope() const { return scope_; }
  const search::SearchRunner& runner() const { return runner_; }

  template <class Results>
  void search(FragmentSource& source,
              const BatchHandlers<const search::QueryHits, Results>& handlers) {
    struct Batch {
      ReadBatch queries;
      std::optional<double> done;
      Results results;
    };
    const auto read = [&](Batch& batch, std::size_t max_queries) {
      const bool more = source.next(batch.queries, max_queries, runner_.batch_bytes());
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
  const search::Targets targets_;
  const search::Request request_;
  const weft::Registry kernels_;
  search::Scope scope_{request_, targets_};
  search::SearchRunner runner_;
};

}  // namespace gpualign
