#include "align/pairing/library_learner.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include <weft/core/error.hpp>

#include "align/index/hash.hpp"

namespace gpualign {
namespace {

/// Sampled pairs are mapped twice, and every shard maps them. Sampling one pair in 64 keeps that
/// under 2% of a run.
constexpr std::uint64_t kUsualOneIn = 64;
constexpr std::uint64_t kLargerOneIn = 8;

/// A library is fitted to this many pairs, if the blocks that are remembered hold as many.
constexpr std::size_t kWantedInserts = 1024;
constexpr std::size_t kRememberedBlocks = 64;

/// The parsed reads, or none if one is malformed. That error is reported when the read's block is
/// mapped.
Reads reads_if_valid(ReadParser& parser, const RawReads& raw) {
  try {
    return parser.parse(raw);
  } catch (const weft::Error&) {
    return {};
  }
}

}  // namespace

/// Pairs are sampled by a hash, since a fixed step could miss one of two libraries whose pairs
/// alternate.
bool BlockSample::is_sampled(std::uint64_t fragment) const {
  const std::uint64_t one_in = std::min(1 + fragment / dense_fragments_, sparsest_);
  return (hash_with(0, fragment) >> 32) * one_in >> 32 == 0;
}

/// Parses only the sampled pairs.
Reads BlockSample::pairs(ReadParser& parser) const {
  const RawReads reads = block_->reads();
  std::vector<RawRead> sample;
  for (std::size_t i = 0; i < reads.size(); ++i) {
    if (is_sampled(reads.number_of(i)) && !reads.all[2 * i + 1].is_absent())
      reads.subspan(i, 1).append_to(sample);
  }
  return reads_if_valid(parser, {sample, reads.origin});
}

void BlockSample::map_locked(std::span<BlockSample* const> samples, const MapSample& map) {
  std::vector<ReadParser> parsers(samples.size());
  GatheredReads pairs;
  std::vector<BlockSample*> sample_of_pair;
  for (std::size_t i = 0; i < samples.size(); ++i) {
    const Reads own = samples[i]->pairs(parsers[i]);
    for (std::size_t pair = 0; pair < own.fragments(); ++pair) pairs.add(own, pair);
    sample_of_pair.insert(sample_of_pair.end(), own.fragments(), samples[i]);
  }
  for (std::size_t pair = 0; const std::optional<InsertSample>& insert : map(pairs.view())) {
    if (insert) sample_of_pair[pair]->inserts_.push_back(*insert);
    ++pair;
  }
  for (BlockSample* sample : samples) sample->block_.reset();
}

// It never waits for a lock while it holds another.
void BlockSample::map_together(std::span<BlockSample* const> samples, const MapSample& map) {
  std::vector<BlockSample*> claimed;
  std::vector<std::unique_lock<std::mutex>> locks;
  for (BlockSample* sample : samples) {
    if (std::ranges::count(claimed, sample) > 0) continue;
    std::unique_lock lock(sample->mutex_, std::try_to_lock);
    if (!lock || !sample->block_) continue;
    claimed.push_back(sample);
    locks.push_back(std::move(lock));
  }
  if (!claimed.empty()) map_locked(claimed, map);
}

const std::vector<InsertSample>& BlockSample::inserts(const MapSample& map) {
  const std::scoped_lock lock(mutex_);
  if (block_) map_locked(std::array{this}, map);
  return inserts_;
}

void BlockLibrary::map_samples(std::span<BlockLibrary* const> libraries, const MapSample& map) {
  const auto map_all = [&](const auto& samples_of) {
    std::vector<BlockSample*> samples;
    for (BlockLibrary* library : libraries) {
      for (const std::shared_ptr<BlockSample>& sample : samples_of(*library))
        samples.push_back(sample.get());
    }
    BlockSample::map_together(samples, map);
  };
  map_all([](BlockLibrary& library) -> const BlockSamples& { return library.usual_; });
  map_all(
      [&](BlockLibrary& library) -> const BlockSamples& { return library.first_fit(map).closer; });
}

const Library& BlockLibrary::get(const MapSample& map) {
  return library_.get([&] {
    const auto& [library, closer] = first_fit(map);
    return closer == usual_ ? library : fit(closer, map);
  });
}

const BlockLibrary::FirstFit& BlockLibrary::first_fit(const MapSample& map) {
  return first_fit_.get([&] {
    const Library library = fit(usual_, map);
    const auto is_improper = [&](const InsertSample& sample) {
      return library.weight_of(sample.insert) == kImpossible;
    };
    BlockSamples closer = usual_;
    for (std::size_t i = 0; i < larger_.size(); ++i) {
      // Real libraries have about one improper pair in 200, which seldom makes three in a sample.
      const std::vector<InsertSample>& inserts = usual_[i]->inserts(map);
      const auto improper = static_cast<std::size_t>(std::ranges::count_if(inserts, is_improper));
      if (improper >= 3 && improper * 64 >= inserts.size()) closer[i] = larger_[i];
    }
    return FirstFit{library, std::move(closer)};
  });
}

Library BlockLibrary::fit(const BlockSamples& samples, const MapSample& map) const {
  std::vector<InsertSample> inserts;
  for (std::size_t i = 0;
       i < samples.size() && (i < larger_.size() || inserts.size() < kWantedInserts); ++i) {
    const std::vector<InsertSample>& earlier = samples[i]->inserts(map);
    inserts.insert(inserts.begin(), earlier.begin(), earlier.end());
  }
  return fit_library(inserts);
}

// An exhaustive search takes so long that its inputs are small, and its sample must be too.
LibraryLearner::LibraryLearner(bool exhaustive) : dense_fragments_(exhaustive ? 24 : 384) {}

void LibraryLearner::add(const std::shared_ptr<ReadBlock>& block) {
  usual_.push_front(std::make_shared<BlockSample>(block, dense_fragments_, kUsualOneIn));
  if (usual_.size() > kRememberedBlocks) usual_.pop_back();
  larger_.push_front(std::make_shared<BlockSample>(block, dense_fragments_, kLargerOneIn));
  if (larger_.size() > 2) larger_.pop_back();
}

std::shared_ptr<BlockLibrary> LibraryLearner::library(bool at_the_end) const {
  return std::make_shared<BlockLibrary>(usual_,
                                        at_the_end ? BlockSamples{larger_.front()} : larger_);
}

}  // namespace gpualign
