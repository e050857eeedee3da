#include "gpualign/aligner.hpp"

#include <fmt/core.h>
#include <oneapi/tbb/task_arena.h>

#include <algorithm>
#include <iterator>
#include <mutex>
#include <utility>

#include <weft_designs/rivals.hpp>

#include "align/api/alignments.hpp"
#include "align/api/index_state.hpp"
#include "align/api/options.hpp"
#include "align/api/sequence_source.hpp"
#include "align/input/limits.hpp"
#include "align/mapping/batching.hpp"
#include "align/mapping/mapping_runner.hpp"
#include "align/mapping/presets.hpp"
#include "align/mapping/read_kind.hpp"

namespace gpualign {
namespace {

Options options_from(const AlignerOptions& given) {
  Options options;
  if (!given.preset.empty()) apply_preset(given.preset, options);
  TwoPieceScores& long_scores = options.long_scores;
  if (const auto match = checked("match", given.match, 1, kMaxColumnScore))
    options.match = long_scores.match = *match;
  if (const auto mismatch = checked("mismatch", given.mismatch, 1, kMaxColumnScore))
    options.mismatch = long_scores.mismatch = *mismatch;
  if (const auto open = checked("gap_open", given.gap_open, 0, kMaxGapOpen))
    options.gaps.open = long_scores.gaps.open = long_scores.long_gaps.open = *open;
  if (const auto extend = checked("gap_extend", given.gap_extend, 1, kMaxColumnScore))
    options.gaps.extend = long_scores.gaps.extend = long_scores.long_gaps.extend = *extend;
  if (options.longest_short_read == 0) long_scores.check();
  options.clip = checked("clip", given.clip, 0, kMaxClipPenalty).value_or(options.clip);
  options.min_long_score = default_min_long_score(options);
  if (const auto min_score = checked("min_score", given.min_score, 0, kMaxMinScore))
    options.min_score = options.min_long_score = *min_score;
  if (given.secondary) options.secondary_output = SecondaryOutput::secondary;
  return options;
}

std::optional<Library> library_from(const AlignerOptions& given) {
  if (!given.insert_size) return std::nullopt;
  return Library::parse(
      fmt::format("{},{}", given.insert_size->mean, given.insert_size->deviation));
}

}  // namespace

class Aligner::State {
 public:
  State(std::shared_ptr<const Database> database, const AlignerOptions& options)
      : database_(std::move(database)),
        options_(options_from(options)),
        library_(library_from(options)),
        design_space_(load_design_space(std::nullopt, {}, false)),
        arena_(thread_count(options.threads)) {}

  std::vector<Alignment> map(std::vector<SequenceSource::List> lists) {
    const bool is_assembly = options_.kind == ReadKind::assembly;
    SequenceSource source(std::move(lists), {}, is_assembly ? kMaxContigLength : kMaxReadLength);
    database_->expect_unchanged();
    std::vector<Alignment> alignments = arena_.execute([&] { return map_all(source); });
    database_->expect_unchanged();
    return alignments;
  }

 private:
  /// The graphs for one set of options. A later call reuses them if it learns the same of its
  /// reads. Short reads do, but the error rate of long reads differs a little from call to call.
  struct ReusableRunner {
    ReusableRunner(const Options& learned, const Database& database,
                   const DesignSpace& design_space, const weft::designs::Rivals& rivals,
                   const Reads& prefix)
        : options(learned),
          mapping{database, options, design_space.kernels},
          runner({.design = rivals.first(), .rivals = rivals, .devices = {weft::Device::cpu}},
                 mapping, design_space, prefix) {}

    const Options options;
    const Mapping mapping;
    MappingRunner runner;
  };

  std::vector<Alignment> map_all(SequenceSource& source) {
    struct Batch {
      Portion portion;
      std::vector<Alignment> alignments;
    };
    std::optional<LibraryLearner> learner;
    if (source.paired() && !library_) learner.emplace(false);
    Feed feed(source, {}, std::move(learner));
    std::vector<Alignment> all;
    const std::shared_ptr<ReusableRunner> reusable = runner_for(feed.prefix());
    reusable->runner.run<Batch>(
        [&](Batch& batch, std::size_t max_fragments) {
          return feed.next(batch.portion, max_fragments);
        },
        [&](Batch& batch, weft::Worker<Mapper>& worker) {
          batch.alignments.clear();
          map_portion(batch.portion, library_.value_or(Library()), worker,
                      [&](BatchRecords& records) { append_alignments(records, batch.alignments); });
        },
        [&](Batch& batch) { std::ranges::move(batch.alignments, std::back_inserter(all)); });
    return all;
  }

  std::shared_ptr<ReusableRunner> runner_for(const Reads& prefix) {
    const Options learned = with_kind_of_reads(options_, *database_, prefix);
    const std::scoped_lock lock(mutex_);
    if (!latest_ || latest_->options != learned) {
      const weft::designs::Rivals rivals(design_space_.space_for(features_of(prefix)));
      latest_ =
          std::make_shared<ReusableRunner>(learned, *database_, design_space_, rivals, prefix);
    }
    return latest_;
  }

  const std::shared_ptr<const Database> database_;
  const Options options_;
  const std::optional<Library> library_;
  const DesignSpace design_space_;
  tbb::task_arena arena_;

  std::mutex mutex_;
  std::shared_ptr<ReusableRunner> latest_;
};

Aligner::Aligner(const Index& index, const AlignerOptions& options)
    : state_(std::make_shared<State>(
          std::shared_ptr<const Database>(index.state_, &index.state_->database), options)) {}

std::vector<Alignment> Aligner::map(std::span<const Sequence> reads) const {
  return state_->map({{"reads", reads}});
}

std::vector<Alignment> Aligner::map(std::span<const Sequence> reads,
                                    std::span<const Sequence> mates) const {
  return state_->map({{"reads", reads}, {"mates", mates}});
}

}  // namespace gpualign
