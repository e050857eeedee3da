#include "align/seeding/seed_lookup.hpp"

namespace gpualign {

Hits BucketSearch::scalar(std::uint64_t key) const {
  const std::uint64_t bucket = key >> rest_bits;
  const std::uint64_t wanted = (key & ((std::uint64_t{1} << rest_bits) - 1)) >> ignored_bits;
  Hits hits{.first = starts[bucket]};
  for (std::uint32_t entry = starts[bucket]; entry < starts[bucket + 1]; ++entry) {
    const std::uint64_t found = entries[entry] >> (place_bits + ignored_bits);
    if (found < wanted) ++hits.first;
    if (found == wanted) ++hits.count;
  }
  return hits;
}

}  // namespace gpualign
