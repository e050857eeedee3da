#include "align/seeding/diagonal_order.hpp"

#include <weft/kernels/sort/sort.hpp>

#include "align/seeding/hit_enumeration.hpp"

namespace gpualign {
namespace {

// A key is a strand, a diagonal, and the segment's place among its read's.
constexpr int kPlaceBits = 16;
static_assert(kMaxCandidates <= 1 << kPlaceBits);

std::uint64_t key_of(const Segment& segment, std::size_t place) {
  constexpr Position kBias = Position{1} << 45;  // a diagonal may start before the reference
  const auto diagonal = static_cast<std::uint64_t>(segment.diagonal + kBias);
  return std::uint64_t{segment.reverse} << 63 | diagonal << kPlaceBits | place;
}

}  // namespace

void DiagonalOrder::operator()(std::span<Segment> segments) {
  keys_.clear();
  offsets_.assign(1, 0);
  firsts_.clear();
  for (std::size_t first = 0, end = 0; first < segments.size(); first = end) {
    while (end < segments.size() && segments[end].parent == segments[first].parent) ++end;
    if (end - first == 1) continue;  // most reads have only one segment
    for (std::size_t i = first; i < end; ++i) keys_.push_back(key_of(segments[i], i - first));
    offsets_.push_back(keys_.size());
    firsts_.push_back(first);
  }
  if (keys_.empty()) return;

  static const weft::Schedule kSchedule = weft::sort::default_schedule();
  const weft::RaggedView<std::uint64_t> reads(keys_, offsets_);
  weft::sort::segments(reads, kSchedule);
  for (std::size_t read = 0; read < reads.size(); ++read) {
    Segment* next = &segments[firsts_[read]];
    unsorted_.assign(next, next + reads[read].size());
    for (const std::uint64_t key : reads[read]) *next++ = unsorted_[key % (1U << kPlaceBits)];
  }
}

}  // namespace gpualign
