#pragma once

#include <cstdint>
#include <span>
#include <tuple>

#include <weft/cpu/lane_work.hpp>

#include "align/index/seed_index.hpp"

namespace gpualign {

/// Finds the index entries that equal a key when its lowest `ignored_bits` are ignored. Each lane
/// makes two binary searches of its key's bucket at once: one for the first entry that matches, and
/// one for the entry after the last. Most buckets take two or three steps, and those of repeats up
/// to twenty.
struct BucketSearch : weft::LaneKernel<std::uint64_t, Hits> {
  static constexpr int kOperationsPerStep = 14;
  static constexpr int kBytesPerStep = 16;

  weft::SharedArray<std::uint32_t> starts;
  weft::SharedArray<std::uint64_t> entries;
  int rest_bits = 0;
  int place_bits = 0;
  int ignored_bits = 0;

  /// `least` is the smallest entry that can match. The lower bound is one of the `choices` places
  /// from `first` on, and the upper bound one of those from `last` on. The top bit of an entry is
  /// always clear, so the cheaper signed comparison can be used.
  template <class L>
  struct State {
    L::I64 least;
    L::U32 first, last, choices;
  };

  void anticipate(std::uint64_t key) const { starts.prefetch(key >> rest_bits); }

  template <class L>
  constexpr State<L> start(auto key) const {
    const auto bucket = convert<std::uint32_t>(key >> rest_bits);
    const auto first = starts[bucket];
    const auto end = starts[bucket + 1];
    entries.prefetch(first);
    entries.prefetch(end);
    const std::uint64_t compared = (1ULL << rest_bits) - (1ULL << ignored_bits);
    return {reinterpret<std::int64_t>((key & compared) << place_bits), first, first,
            end - first + 1};
  }

  template <class L>
  constexpr auto step(State<L>& search) const {
    const auto half = search.choices >> 1;
    const auto advance = [&](const auto& bound, const auto& wanted) {
      return select(reinterpret<std::int64_t>(entries[bound + half - 1]) < wanted, bound + half,
                    bound);
    };
    search.first = advance(search.first, search.least);
    search.last = advance(search.last, search.least + (1LL << (place_bits + ignored_bits)));
    search.choices -= half;
    return search.choices == 1;
  }

  template <class L>
  constexpr auto finish(const State<L>& search) const {
    return std::tuple(search.first, search.last - search.first);
  }

  /// The definition, as a scan of the bucket.
  Hits scalar(std::uint64_t key) const;
};

/// Looks up each key, with its context or by its core alone.
struct SeedLookup : weft::LaneWork<BucketSearch> {
  constexpr SeedLookup(const SeedTable& index, bool with_context,
                       std::span<const std::uint64_t> keys, std::span<Hits> hits)
      : LaneWork(search_in(index, with_context), keys, hits) {}

 private:
  static constexpr BucketSearch search_in(const SeedTable& index, bool with_context) {
    const std::size_t buckets = std::size_t{1} << index.layout.bucket_bits;
    return {.starts = weft::SharedArray(std::span(index.starts, buckets + 1)),
            .entries = weft::SharedArray(std::span(index.entries, index.starts[buckets])),
            .rest_bits = index.layout.rest_bits,
            .place_bits = index.layout.place_bits,
            .ignored_bits = with_context ? 0 : SeedShape::kContextBits};
  }
};

}  // namespace gpualign
