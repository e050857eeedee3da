// Maps a stream of reads. The public Aligner and the command line both map through this class.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <utility>

#include <weft/core/clock.hpp>
#include <weft/pipeline/runner.hpp>

#include "align/api/batch_handlers.hpp"
#include "align/mapping/batching.hpp"
#include "align/mapping/design_space.hpp"
#include "align/mapping/feed.hpp"
#include "align/mapping/mapper.hpp"

namespace gpualign {

struct MappingRequest {
  Options options;
  std::optional<Library> library;         ///< the insert sizes, if they are not to be learned
  std::string read_group;                 ///< an ID, or empty
  std::optional<std::size_t> batch_size;  ///< in reads, or in pairs
  Want want = Want::alignments;           ///< what the handlers use of each batch
};

/// Where a stream's time went. Only one thread at a time can read, and only one can write.
struct StreamSeconds {
  double starting = 0;  ///< before the first batch: choosing a design, and waiting for GPUs to open
  double reading = 0;
  double working = 0;  ///< summed over the threads
  double writing = 0;

  StreamSeconds& operator+=(const StreamSeconds& more) {
    return *this = {starting + more.starting, reading + more.reading, working + more.working,
                    writing + more.writing};
  }
};

/// Use it in one oneTBB arena. Several threads may each map a stream at once.
class StreamAligner {
 public:
  /// Chooses the designs and the devices for the feed's reads. The aligner fills in the rest of the
  /// setup: the batch sizes, and all that concerns the mapper on a GPU. The feed ends with its
  /// stream, so a setup may keep a reference to it only if the aligner maps no second stream.
  using MakeSetup = std::function<weft::RunnerSetup(const DesignSpace&, const Feed&)>;

  /// All that the graphs refer to. A GPU that is still opening shares it, and may outlive the job.
  struct GraphData {
    const std::shared_ptr<const Database> database;
    const std::shared_ptr<const DesignSpace> design_space;
    const Options options;  ///< the request's, with the kind of reads and their error rate
    const std::string read_group;
    const Mapping mapping{*database, options, design_space->kernels, read_group};
  };

  /// A runner, and the data that its graphs were built with. Building and tuning the graphs
  /// takes time, so the next stream uses the same runner if its reads lead to the same options.
  /// Short reads do, but the measured error rate of long reads differs from stream to stream.
  struct ReusableRunner {
    ReusableRunner(const StreamAligner& aligner, const Options& learned, const Feed& feed);

    const std::shared_ptr<const GraphData> data;
    weft::Runner<Mapper> runner;
  };

  struct Summary {
    std::shared_ptr<const ReusableRunner> used;
    Library library;  ///< at the end of the input
    StreamSeconds seconds;
  };

  StreamAligner(std::shared_ptr<const Database> database, DesignSpace design_space,
                MappingRequest request, MakeSetup make_setup)
      : database_(std::move(database)),
        design_space_(std::make_shared<DesignSpace>(std::move(design_space))),
        request_(std::move(request)),
        make_setup_(std::move(make_setup)) {}

  const Options& options() const { return request_.options; }

  /// Maps one shard of the source. It learns the kind of reads and the insert sizes from this
  /// source alone. No batch is written after the index's file has been overwritten.
  template <class Results>
  Summary map(FragmentSource& source, Shard shard,
              const BatchHandlers<BatchRecords, Results>& handlers) try {
    struct Batch {
      Portion portion;
      Library library;  ///< of its last pair
      double working_seconds = 0;
      Results results;
    };
    database_->expect_unchanged();
    const double started = weft::now();
    Feed feed(source, shard, learner_for(source));
    const std::shared_ptr<ReusableRunner> reusable = runner_for(feed);
    Summary summary{.used = reusable, .seconds = {.starting = weft::now() - started}};
    const auto read = [&](Batch& batch, std::size_t max_fragments, weft::Device device) {
      const double start = weft::now();
      const bool more = feed.next(batch.portion, max_fragments,
                                  device == weft::Device::gpu ? kGpuBatchBlocks : 1);
      summary.seconds.reading += weft::now() - start;
      return more;
    };
    const auto work = [&](Batch& batch, weft::Worker<Mapper>& worker) {
      const double start = weft::now();
      batch.library = map_portion(batch.portion, worker, [&](BatchRecords& records, std::size_t) {
        handlers.add(records, batch.results);
      });
      handlers.finish(batch.results);
      batch.working_seconds = weft::now() - start;
    };
    const auto write = [&](Batch& batch) {
      const double start = weft::now();
      database_->expect_unchanged();
      handlers.write(batch.results, batch.portion.done());
      summary.library = batch.library;
      summary.seconds.working += batch.working_seconds;
      summary.seconds.writing += weft::now() - start;
    };
    reusable->runner.run<Batch>(read, work, write);
    return summary;
  } catch (const std::exception&) {
    database_->expect_unchanged();  // If the index was overwritten, that is the cause.
    throw;
  }

 private:
  std::optional<LibraryLearner> learner_for(const FragmentSource& source) const;
  std::shared_ptr<ReusableRunner> runner_for(const Feed& feed);
  weft::RunnerSetup setup_for(const std::shared_ptr<const GraphData>& data, const Feed& feed) const;

  /// Visits the portion's records in one or more slices, and returns the library of its last pair.
  /// Throws if the CPU gives other records than a GPU for a sample of the reads.
  Library map_portion(Portion& portion, weft::Worker<Mapper>& worker,
                      const std::function<void(BatchRecords&, std::size_t first)>& visit) const;

  const std::shared_ptr<const Database> database_;
  const std::shared_ptr<const DesignSpace> design_space_;
  const MappingRequest request_;
  const MakeSetup make_setup_;

  std::mutex mutex_;
  std::shared_ptr<ReusableRunner> latest_;
};

}  // namespace gpualign
