#include "align/seeding/seed_lookup.hpp"

namespace gpualign {

void SeedLookup::run_reference() const {
  const int ignored = layout.place_bits + ignored_bits;
  for (std::size_t i = 0; i < keys.size(); ++i) {
    const std::uint64_t bucket = layout.bucket(keys[i]);
    const std::uint64_t wanted = layout.entry(keys[i], 0, false) >> ignored;
    hits[i] = {.first = starts[bucket]};
    for (std::uint32_t entry = starts[bucket]; entry < starts[bucket + 1]; ++entry) {
      if (entries[entry] >> ignored < wanted) ++hits[i].first;
      if (entries[entry] >> ignored == wanted) ++hits[i].count;
    }
  }
}

}  // namespace gpualign
