#include <weft/cuda/free_ranges.hpp>

#include <iterator>

namespace weft::cuda {

void FreeRanges::add(std::span<std::byte> range) {
  const auto join_with_next = [&](auto first) {
    const auto second = std::next(first);
    if (second == sizes_.end() || first->first + first->second != second->first) return;
    first->second += second->second;
    sizes_.erase(second);
  };
  const auto added = sizes_.emplace(range.data(), range.size()).first;
  join_with_next(added);
  if (added != sizes_.begin()) join_with_next(std::prev(added));
}

void FreeRanges::take_all_of(FreeRanges& other) {
  for (const auto& [start, size] : other.sizes_) add({start, size});
  other.sizes_.clear();
}

std::byte* FreeRanges::take(std::size_t bytes) {
  auto best = sizes_.end();
  for (auto range = sizes_.begin(); range != sizes_.end(); ++range) {
    if (range->second >= bytes && (best == sizes_.end() || range->second < best->second))
      best = range;
  }
  if (best == sizes_.end()) return nullptr;
  const auto [start, size] = *best;
  sizes_.erase(best);
  if (size > bytes) sizes_.emplace(start + bytes, size - bytes);
  return start;
}

bool FreeRanges::remove(std::span<std::byte> range) {
  const auto found = sizes_.find(range.data());
  if (found == sizes_.end() || found->second != range.size()) return false;
  sizes_.erase(found);
  return true;
}

}  // namespace weft::cuda
