// The build is a radix sort in two levels. Chunks of the reference scatter their seeds' positions
// into parts, by the top bits of the key. Each part then fits the cache, where it is sorted.
#include "align/index/seed_index.hpp"

#include <oneapi/tbb/parallel_for.h>

#include <algorithm>
#include <bit>
#include <limits>
#include <numeric>
#include <utility>
#include <vector>

#include <weft/core/error.hpp>

namespace gpualign {
namespace {

/// With more than 2^10 parts, the scatter's write cursors overflow the cache and the TLB.
constexpr int kMaxPartBits = 10;
constexpr Position kChunkLength = Position{1} << 20;

/// Visits the seeds that start within one chunk of the reference's axis.
template <class Visit>
void for_each_seed(PackedView bases, std::span<const Interval> stretches, const SeedShape shape,
                   std::size_t chunk, Visit visit) {
  const Position begin = Position(chunk) * kChunkLength;
  const Interval reach{begin, begin + kChunkLength + shape.length() - 1};
  auto stretch = std::ranges::upper_bound(stretches, begin, {}, &Interval::end);
  for (; stretch != stretches.end() && stretch->begin < reach.end; ++stretch) {
    shape.for_each_indexed(bases, stretch->within(reach),
                           [&](Position start) { visit(start, shape.key(bases, start).bits); });
  }
}

}  // namespace

IndexLayout::IndexLayout(const SeedShape& shape, Position axis_length) {
  const auto position_bits = static_cast<int>(std::bit_width(std::uint64_t(axis_length)));
  bucket_bits = std::clamp(position_bits - 4, 1, 2 * shape.length());
  rest_bits = shape.key_bits() - bucket_bits;
  place_bits = position_bits + 1;
}

SeedIndex::SeedIndex(const Reference& reference)
    : shape_(reference.total_length()),
      layout_(shape_, reference.bases().size()),
      starts_((std::size_t{1} << layout_.bucket_bits) + 1) {
  const PackedBases& bases = reference.bases();
  const std::vector<Interval> stretches = reference.unambiguous_stretches();
  const int part_bits = std::min(layout_.bucket_bits, kMaxPartBits);
  const int below_part = shape_.key_bits() - part_bits;
  const std::size_t parts = std::size_t{1} << part_bits;
  const std::size_t chunks = bases.size() / kChunkLength + 1;

  std::vector cursors(chunks, std::vector<std::uint64_t>(parts));
  const auto scatter = [&](auto place) {
    tbb::parallel_for(std::size_t{0}, chunks, [&](std::size_t chunk) {
      for_each_seed(
          bases.view(), stretches, shape_, chunk,
          [&place, below_part, cursor = cursors[chunk].data()](Position start, std::uint64_t key) {
            place(cursor[key >> below_part]++, start);
          });
    });
  };
  scatter([](std::uint64_t /*slot*/, Position /*start*/) {});

  std::vector<std::uint64_t> part_starts(parts + 1);
  std::uint64_t seeds = 0;
  for (std::size_t part = 0; part < parts; ++part) {
    for (auto& cursor : cursors) seeds += std::exchange(cursor[part], seeds);
    part_starts[part + 1] = seeds;
  }
  if (seeds > std::numeric_limits<std::uint32_t>::max()) {
    throw weft::Error("the reference has {} seeds, and an index holds fewer than 2^32", seeds);
  }
  starts_.span().back() = static_cast<std::uint32_t>(seeds);
  entries_ = LargeArray<std::uint64_t>(seeds);
  scatter([entries = entries_.span().data()](std::uint64_t slot, Position start) {
    entries[slot] = start;
  });

  const std::uint64_t buckets = (starts_.span().size() - 1) / parts;
  tbb::parallel_for(std::size_t{0}, parts, [&](std::size_t part) {
    sort_part(bases, part * buckets, buckets,
              {&entries_[part_starts[part]], &entries_[part_starts[part + 1]]});
  });
}

SeedIndex::SeedIndex(const Reference& reference, LargeArray<std::uint32_t> starts,
                     LargeArray<std::uint64_t> entries)
    : shape_(reference.total_length()),
      layout_(shape_, reference.bases().size()),
      starts_(std::move(starts)),
      entries_(std::move(entries)) {
  if (starts_.span().size() != (std::size_t{1} << layout_.bucket_bits) + 1 ||
      starts_.span().back() != entries_.span().size())
    throw weft::Error("its seeds do not fit its reference");
}

/// Turns a part's positions into its sorted entries, and fills in the starts of its buckets.
void SeedIndex::sort_part(const PackedBases& bases, std::uint64_t first_bucket,
                          std::uint64_t buckets, std::span<std::uint64_t> positions) {
  constexpr std::size_t kLookAhead = 16;
  std::vector<std::pair<std::uint64_t, std::uint64_t>> bucket_and_entry(positions.size());
  std::vector<std::uint32_t> cursors(buckets);
  for (std::size_t i = 0; i < positions.size(); ++i) {
    const std::uint64_t later = positions[std::min(i + kLookAhead, positions.size() - 1)];
    bases.prefetch(static_cast<Position>(later));
    const auto position = static_cast<Position>(positions[i]);
    const SeedKey key = shape_.key(bases.view(), position);
    const std::uint64_t bucket = layout_.bucket(key.bits) - first_bucket;
    bucket_and_entry[i] = {bucket, layout_.entry(key.bits, position, key.flipped)};
    ++cursors[bucket];
  }
  const auto first_entry = static_cast<std::uint32_t>(positions.data() - entries_.span().data());
  std::exclusive_scan(cursors.begin(), cursors.end(), cursors.begin(), first_entry);
  std::ranges::copy(cursors, &starts_[first_bucket]);
  for (const auto& [bucket, entry] : bucket_and_entry) entries_[cursors[bucket]++] = entry;
  for (std::uint64_t bucket = 0; bucket < buckets; ++bucket) {
    std::sort(&entries_[starts_[first_bucket + bucket]], &entries_[cursors[bucket]]);
  }
}

}  // namespace gpualign
