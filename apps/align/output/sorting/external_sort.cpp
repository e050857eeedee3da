#include "align/output/sorting/external_sort.hpp"

#include <algorithm>
#include <array>

#include <weft/kernels/sort/sort.hpp>

namespace gpualign {

void ExternalSort::add(std::uint64_t key, std::string_view bytes) {
  // An item's key and view, in vectors that double as they grow.
  constexpr std::size_t kBytesOfAnEntry = 2 * (sizeof(std::uint64_t) + sizeof(std::string_view));
  constexpr std::size_t kPageBytes = std::size_t{256} << 10;
  if (held_bytes_ >= memory_ || keys_.size() == std::size_t{1} << kIndexBits) write_run();
  if (pages_.empty() || pages_.back().size() + bytes.size() > pages_.back().capacity())
    pages_.emplace_back().reserve(std::max(kPageBytes, bytes.size()));
  const std::string_view page = pages_.back().append(bytes);
  keys_.push_back(key << kIndexBits | items_.size());
  items_.push_back(page.substr(page.size() - bytes.size()));
  held_bytes_ += bytes.size() + kBytesOfAnEntry;
}

void ExternalSort::finish() {
  if (!runs_) return sort_held();
  write_run();
  runs_->start_merging();
}

std::optional<SortedItem> ExternalSort::next() {
  if (runs_) return runs_->next();
  if (next_rank_ == keys_.size()) return std::nullopt;
  return held(next_rank_++);
}

void ExternalSort::sort_held() {
  const std::array<std::size_t, 2> offsets{0, keys_.size()};
  weft::sort::segments(weft::RaggedView<std::uint64_t>(keys_, offsets));
}

/// The items are read in the order of their ranks, which is no order in memory. So this fetches
/// those of later ranks ahead of time.
SortedItem ExternalSort::held(std::size_t rank) const {
  constexpr std::size_t kAhead = 8;
  const auto index_at = [&](std::size_t at) {
    return keys_[std::min(at, keys_.size() - 1)] % (std::uint64_t{1} << kIndexBits);
  };
  __builtin_prefetch(&items_[index_at(rank + 2 * kAhead)]);
  __builtin_prefetch(items_[index_at(rank + kAhead)].data());
  return {keys_[rank] >> kIndexBits, in_runs_ + index_at(rank), items_[index_at(rank)]};
}

void ExternalSort::write_run() {
  if (!runs_) runs_.emplace(temp_);
  sort_held();
  runs_->add_run(keys_.size(), [this](std::size_t rank) { return held(rank); });
  in_runs_ += keys_.size();
  pages_.clear();
  items_.clear();
  keys_.clear();
  held_bytes_ = 0;
}

}  // namespace gpualign
