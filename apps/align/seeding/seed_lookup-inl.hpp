// Each lane makes two binary searches of its key's bucket at once: one for the first entry that
// matches, and one for the entry after the last. Most buckets take two or three steps, and those of
// repeats up to twenty.
#include "align/seeding/seed_lookup.hpp"

WEFT_KERNEL_BEGIN(gpualign)

struct SeedLookupLanes : SeedLookup {
  /// `least` is the smallest entry that can match. The lower bound is one of the `choices` places
  /// from `first` on, and the upper bound one of those from `last` on. The top bit of an entry is
  /// always clear, so the cheaper signed comparison can be used.
  struct State {
    I64 least, first, last;
    U64 choices;
    WEFT_INLINE auto fields() { return std::tie(least, first, last, choices); }
  };

  void anticipate(weft::ItemIndex item) const { prefetch(&starts[layout.bucket(keys[item])]); }

  WEFT_INLINE State start(U64 item) const {
    const U64 key = per_lane(item, [&](std::uint64_t i) { return keys[i]; });
    const U64 bucket = per_lane(key >> layout.rest_bits, [&](std::uint64_t number) {
      prefetch(&entries[starts[number]]);
      prefetch(&entries[starts[number + 1]]);
      return starts[number] | std::uint64_t{starts[number + 1] - starts[number]} << 32;
    });
    const std::uint64_t compared = (1ULL << layout.rest_bits) - (1ULL << ignored_bits);
    const I64 first = (bucket & 0xFFFF'FFFF).as<std::int64_t>();
    return {((key & compared) << layout.place_bits).as<std::int64_t>(), first, first,
            (bucket >> 32) + 1};
  }

  WEFT_INLINE Mask64 step(State& search, Mask64 live) const {
    const I64 half = (search.choices >> 1).as<std::int64_t>();
    const auto advance = [&](I64 bound, I64 wanted) WEFT_LAMBDA {
      const I64 entry = gather(entries, max(bound + half - 1, 0), live).as<std::int64_t>();
      return select(entry < wanted, bound + half, bound);
    };
    search.first = advance(search.first, search.least);
    search.last = advance(search.last, search.least + (1LL << (layout.place_bits + ignored_bits)));
    search.choices = search.choices - half.as<std::uint64_t>();
    return search.choices == 1;
  }

  WEFT_INLINE void finish(const State& search, U64 item, Mask64 live) const {
    const auto write = [&](std::uint64_t i, std::int64_t first, std::int64_t count) {
      hits[i] = {static_cast<std::uint32_t>(first), static_cast<std::uint32_t>(count)};
    };
    for_each(live, write, item, search.first, search.last - search.first);
  }
};

WEFT_KERNEL_END
