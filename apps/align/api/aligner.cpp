// The public Index and Aligner.
#include "gpualign/aligner.hpp"

#include <fmt/core.h>
#include <oneapi/tbb/task_arena.h>

#include <utility>

#include "align/api/alignments.hpp"
#include "align/api/gpu_choice.hpp"
#include "align/api/options.hpp"
#include "align/api/sequence_source.hpp"
#include "align/api/stream_aligner.hpp"
#include "align/index/index_file.hpp"
#include "align/mapping/batching.hpp"

namespace gpualign {
namespace {

std::optional<Library> library_from(const AlignerOptions& given) {
  if (!given.insert_size) return std::nullopt;
  return Library::parse(
      fmt::format("{},{}", given.insert_size->mean, given.insert_size->deviation));
}

StreamAligner::MakeSetup setup_maker(const GpuChoice* gpu) {
  return [on_device = device_setup(gpu)](const DesignSpace& design_space, const Feed& feed) {
    return with_default_design(on_device, design_space.space_for(features_of(feed.prefix())));
  };
}

}  // namespace

struct Index::State {
  std::string source;  ///< the file that it was loaded from
  Database database;
  std::vector<Contig> contigs;
  std::vector<std::string> warnings;
};

Index::Index(std::shared_ptr<const State> state) : state_(std::move(state)) {}

Index Index::load(const std::filesystem::path& file, int threads) {
  std::vector<std::string> warnings;
  Database database = tbb::task_arena(thread_count(threads)).execute([&] {
    return DatabaseFile(file).load(false,
                                   [&](const std::string& text) { warnings.push_back(text); });
  });
  std::vector<Contig> contigs;
  for (const gpualign::Contig& contig : database.reference.contigs())
    contigs.push_back({contig.name, contig.span.length()});
  return Index(
      std::make_shared<const State>(State{std::filesystem::absolute(file), std::move(database),
                                          std::move(contigs), std::move(warnings)}));
}

void Index::save(const std::filesystem::path& file) const {
  OutputFile output(file, {&state_->source, 1});
  save_index(state_->database, output);
  state_->database.expect_unchanged();
  output.commit();
}

const std::vector<Index::Contig>& Index::contigs() const { return state_->contigs; }
const std::vector<std::string>& Index::warnings() const { return state_->warnings; }

class Aligner::State {
 public:
  State(const Index& index, const AlignerOptions& options, const GpuChoice* gpu)
      : arena_(thread_count(options.threads)),
        aligner_({index.state_, &index.state_->database},
                 with_gpu_forms(load_design_space(std::nullopt, {}, false), gpu),
                 {options_from(options), library_from(options)}, setup_maker(gpu)) {}

  std::vector<Alignment> map(std::vector<SequenceSource::List> lists, const std::stop_token& stop) {
    SequenceSource source(std::move(lists), {}, max_read_length(aligner_.options()), stop);
    std::vector<Alignment> all;
    arena_.execute([&] {
      aligner_.map<std::vector<Alignment>>(source, {},
                                           {.add = append_alignments, .write = append_to(all)});
    });
    return all;
  }

 private:
  tbb::task_arena arena_;
  StreamAligner aligner_;
};

Aligner::Aligner(const Index& index, const AlignerOptions& options, const GpuChoice* gpu)
    : state_(std::make_shared<State>(index, options, gpu)) {}

std::vector<Alignment> Aligner::map(std::span<const Sequence> reads) const {
  return state_->map({{"reads", reads}}, stop_);
}

std::vector<Alignment> Aligner::map(std::span<const Sequence> reads,
                                    std::span<const Sequence> mates) const {
  return state_->map({{"reads", reads}, {"mates", mates}}, stop_);
}

Aligner Aligner::stopped_by(std::stop_token stop) const {
  Aligner copy = *this;
  copy.stop_ = std::move(stop);
  return copy;
}

}  // namespace gpualign
