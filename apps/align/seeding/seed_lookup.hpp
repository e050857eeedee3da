#pragma once

#include <cstdint>
#include <span>

#include <weft/core/write_once.hpp>

#include "align/index/seed_index.hpp"

namespace gpualign {

/// For each key, finds the index entries that equal it when its lowest `ignored_bits` are ignored.
struct SeedLookup : weft::WriteOnce<14, 16> {
  IndexLayout layout;
  const std::uint32_t* starts;
  const std::uint64_t* entries;
  int ignored_bits;
  std::span<const std::uint64_t> keys;
  std::span<Hits> hits;

  constexpr SeedLookup(const SeedTable& index, bool with_context,
                       std::span<const std::uint64_t> wanted, std::span<Hits> results)
      : layout(index.layout),
        starts(index.starts),
        entries(index.entries),
        ignored_bits(with_context ? 0 : SeedShape::kContextBits),
        keys(wanted),
        hits(results) {}

  constexpr std::size_t size() const { return keys.size(); }
  void run(weft::ItemList items, const weft::Schedule& schedule, weft::Counters& counters) const;

  /// The definition, in scalar code.
  void run_reference() const;
};

}  // namespace gpualign
