#include "align/pairing/library_learner.hpp"

#include <algorithm>
#include <ranges>

#include <weft/core/error.hpp>

#include "align/hash.hpp"

namespace gpualign {
namespace {

/// The sample's pairs are mapped twice, and by every shard. This keeps that under 2% of a run.
constexpr std::uint64_t kSparsest = 64;

/// A library is fitted to this many samples, if the blocks that are remembered hold as many.
constexpr std::size_t kWantedSamples = 1024;
constexpr std::size_t kRememberedBlocks = 64;

}  // namespace

/// By a hash, since a fixed step could miss one of two libraries whose pairs alternate.
bool Survey::is_sampled(std::uint64_t fragment) const {
  const std::uint64_t one_in = std::min(1 + fragment / dense_fragments_, kSparsest);
  return (hash_with(0, fragment) >> 32) % one_in == 0;
}

const std::vector<InsertSample>& Survey::samples(const MapSample& map) {
  return samples_.get([&] {
    Reads reads;
    try {
      reads = block_->reads();
    } catch (
        const weft::Error&) {  // NOLINT(bugprone-empty-catch): it is reported in the block's turn
    }
    GatheredReads sample;
    for (std::size_t i = 0; i < reads.fragments(); ++i) {
      if (is_sampled(reads.number_of(i)) && !reads.all[2 * i + 1].is_absent()) sample.add(reads, i);
    }
    std::vector<InsertSample> found;
    map(sample.view(), found);
    block_.reset();
    return found;
  });
}

/// The latest survey goes first: other threads are likely to be doing the earlier ones.
const Library& BlockLibrary::get(const MapSample& map) {
  return library_.get([&] {
    std::vector<InsertSample> samples;
    for (std::size_t used = 0; const auto& survey : surveys_ | std::views::reverse) {
      if (used++ >= near_ && samples.size() >= kWantedSamples) break;
      const std::vector<InsertSample>& more = survey->samples(map);
      samples.insert(samples.begin(), more.begin(), more.end());
    }
    return fit_library(samples);
  });
}

// An exhaustive search takes so long that its inputs are small, and its sample must be too.
LibraryLearner::LibraryLearner(bool exhaustive) : dense_fragments_(exhaustive ? 24 : 384) {}

void LibraryLearner::add(std::shared_ptr<ReadBlock> block) {
  surveys_.push_back(std::make_shared<Survey>(std::move(block), dense_fragments_));
  if (surveys_.size() > kRememberedBlocks) surveys_.pop_front();
}

std::shared_ptr<BlockLibrary> LibraryLearner::library(bool at_the_end) const {
  return std::make_shared<BlockLibrary>(std::vector(surveys_.begin(), surveys_.end()),
                                        at_the_end ? 1 : 2);
}

}  // namespace gpualign
