#include "align/mapping/feed.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include <weft/core/error.hpp>

#include "align/mapping/batching.hpp"

namespace gpualign {

RawReads Portion::reads() {
  const Range& front = ranges_.front();
  const RawReads first = front.block->reads().subspan(front.begin, front.end - front.begin);
  if (ranges_.size() == 1 && step_ == 1) return first;
  gathered_.clear();
  gathered_.reserve(ranges_.size() * front.block->reads().all.size() / step_);
  for (const Range& range : ranges_) {
    const RawReads block = range.block->reads();
    const std::size_t run = step_ == 1 ? range.end - range.begin : 1;
    for (std::size_t i = range.begin; i < range.end; i += run * step_)
      block.subspan(i, run).append_to(gathered_);
  }
  return {gathered_, first.origin, first.first_fragment, first.stride * step_};
}

std::optional<Libraries> Portion::libraries(const MapSample& map) const {
  if (!ranges_.front().library) return std::nullopt;
  std::vector<BlockLibrary*> of_blocks(ranges_.size());
  std::ranges::transform(ranges_, of_blocks.begin(),
                         [](const Range& range) { return range.library.get(); });
  BlockLibrary::map_samples(of_blocks, map);
  Libraries libraries;
  for (const Range& range : ranges_)
    libraries.add(range.block->reads().first_fragment, range.library->get(map));
  return libraries;
}

std::optional<double> Portion::done() const {
  const Range& last = ranges_.back();
  if (!last.block->done) return std::nullopt;
  return std::lerp(last.done_before.value_or(0), *last.block->done,
                   static_cast<double>(last.end) / static_cast<double>(last.block->reads().size()));
}

// Every shard reads the whole first block, which tells the kind of reads, and every whole block if
// it learns the library. Otherwise the source passes over the fragments of other shards.
Feed::Feed(FragmentSource& source, Shard shard, std::optional<LibraryLearner> learner)
    : source_(source), learner_(std::move(learner)), shard_(shard) {
  read_ahead();
  if (!learner_) source_.keep_to(shard);
  if (fault_) std::rethrow_exception(fault_);
  if (ahead_) ahead_->text.parse();
}

Reads Feed::prefix() const { return ahead_ ? Reads(ahead_->text.view()).take(kPrefix) : Reads(); }

bool Feed::next(Portion& portion, std::size_t fragments, std::size_t allowed_blocks) {
  // Blocks of long reads hold few fragments, so this is what bounds a portion's memory.
  const std::size_t max_blocks =
      std::max((fragments * std::min(shard_.count, 4U) - 1) / kMappingBatch + 1, allowed_blocks);
  portion.ranges_.clear();
  while (fragments > 0 && portion.ranges_.size() < max_blocks) {
    if (current_.begin >= current_.end) {
      if (advance()) continue;
      if (fault_ && portion.ranges_.empty()) std::rethrow_exception(fault_);
      break;
    }
    if (!portion.ranges_.empty() && portion.step_ != shard_.count) break;
    portion.step_ = shard_.count;
    const std::size_t count =
        std::min(fragments, (current_.end - current_.begin - 1) / shard_.count + 1);
    Portion::Range& range = portion.ranges_.emplace_back(current_);
    current_.begin += count * shard_.count;
    range.end = std::min(current_.begin, current_.end);
    fragments -= count;
  }
  return !portion.ranges_.empty();
}

/// Makes the block ahead the current one. False if there is none.
bool Feed::advance() {
  if (!ahead_) return false;
  if (current_.block && !learner_) shard_ = Shard();
  current_.done_before = current_.block ? current_.block->done : std::nullopt;
  current_.block = std::move(ahead_);
  current_.begin = shard_.first_from(fragments_passed_) - fragments_passed_;
  current_.end = current_.block->reads().size();
  fragments_passed_ += current_.end;
  read_ahead();
  if (learner_) current_.library = learner_->library(ahead_ == nullptr);
  return true;
}

void Feed::read_ahead() {
  ReadBatch text;
  spare_memory_.try_pop(text);
  try {
    // The library depends on where blocks end. With twice the bytes, a block of short pairs always
    // ends at kMappingBatch pairs, whether or not their titles have comments.
    if (!source_.next(text, kMappingBatch, learner_ ? 2 * kBatchBytes : kBatchBytes)) return;
  } catch (const weft::Error&) {
    fault_ = std::current_exception();
    return;
  }
  ahead_ = {new ReadBlock{std::move(text), source_.progress()}, [this](ReadBlock* used) {
              const std::unique_ptr<ReadBlock> block(used);
              block->text.clear();
              spare_memory_.push(std::move(block->text));
            }};
  if (learner_) learner_->add(ahead_);
}

}  // namespace gpualign
