// Sorts keys with values, one group of consecutive segments at a time, so that the working memory
// stays in the cache. Each key's leading digit is packed into a word, above the key's place in the
// group:
//
//   word:  | (key - least key) >> shift | place |
//
// The words are sorted as keys alone are. No two are equal, so the sort is stable, and the places
// then say where each key and value comes from. A word of 32 bits sorts more than twice as fast as
// one of 64, so it is used even if the digit is only part of the key. The few keys that have the
// same digit, and are out of order, are then sorted again.
#include <weft/kernels/sort/stable.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>

#include <weft/cpu/execute.hpp>
#include <weft/cpu/scratch.hpp>

namespace weft::sort::detail {
namespace {

using Place = std::uint32_t;
using Offsets = std::span<const std::size_t>;

/// The maximum number of keys, and of segments, in a group of more than one segment.
constexpr std::size_t kGroupSize = 2048;

template <class Word>
struct LeadingDigit {
  /// In a group of up to this many keys, a narrow word leaves enough bits to tell most keys apart.
  static constexpr std::size_t kMaxNarrowKeys = 1 << 13;

  Word least;
  int place_bits;
  bool is_narrow;  ///< whether the words have 32 bits
  int shift;       ///< the number of low bits of a key that its digit leaves out

  /// There must be at least two keys.
  static LeadingDigit of(std::span<const Word> keys) {
    Word least = keys.front();
    Word greatest = least;
    for (const Word key : keys) {
      least = std::min(least, key);
      greatest = std::max(greatest, key);
    }
    const auto place_bits = static_cast<int>(std::bit_width(keys.size() - 1));
    const int bits = static_cast<int>(std::bit_width(greatest - least)) + place_bits;
    const bool is_narrow = bits <= 32 || keys.size() <= kMaxNarrowKeys;
    return {least, place_bits, is_narrow, std::max(bits - (is_narrow ? 32 : 64), 0)};
  }

  Word operator()(Word key) const { return (key - least) >> shift; }

  /// Whether two neighbours were left in the wrong order because their digits are equal.
  bool misorders(Word first, Word second) const {
    return ((*this)(first) == (*this)(second)) & (first > second);
  }
};

template <class Word>
void insertion_sort(std::span<Word> keys, std::span<Place> sources) {
  for (std::size_t next = 1; next < keys.size(); ++next) {
    for (std::size_t at = next; at > 0 && keys[at - 1] > keys[at]; --at) {
      std::swap(keys[at - 1], keys[at]);
      std::swap(sources[at - 1], sources[at]);
    }
  }
}

/// Sorts groups of encoded keys, and says where each key came from.
template <class Word>
class GroupSorter {
 public:
  GroupSorter(const Schedule& schedule, Counters& counters, bool on_threads)
      : schedule_(schedule), counters_(counters), on_threads_(on_threads) {}

  /// The offsets start at 0. `sources` gets each sorted key's old place.
  void sort(std::span<Word> keys, Offsets offsets, std::span<Place> sources) {
    const auto digit = LeadingDigit<Word>::of(keys);
    digit.is_narrow ? sort_by<std::uint32_t>(digit, keys, offsets, sources)
                    : sort_by<std::uint64_t>(digit, keys, offsets, sources);
    if (digit.shift > 0) sort_ties(digit, keys, offsets, sources);
  }

 private:
  template <class Packed>
  void sort_by(LeadingDigit<Word> digit, std::span<Word> keys, Offsets offsets,
               std::span<Place> sources) {
    Packed* const words = words_.of_size<Packed>(keys.size());
    Word* const old = old_keys_.of_size(keys.size());
    for_each_range(keys.size(), kCopyRange, [&](std::size_t begin, std::size_t end) {
      const LeadingDigit<Word> own = digit;  // a copy, which no store can alias
      auto place = static_cast<Packed>(begin);
      for (std::size_t i = begin; i < end; ++i) {
        old[i] = keys[i];
        words[i] = static_cast<Packed>(own(old[i])) << own.place_bits | place++;
      }
    });
    sort_words(Segments<Packed>{{{words, keys.size()}, offsets}});
    for_each_range(keys.size(), kCopyRange, [&](std::size_t begin, std::size_t end) {
      const Place mask = ~Place{0} >> (32 - digit.place_bits);
      for (std::size_t i = begin; i < end; ++i) sources[i] = static_cast<Place>(words[i]) & mask;
      for (std::size_t i = begin; i < end; ++i) keys[i] = old[sources[i]];
    });
  }

  template <class Packed>
  void sort_words(const Segments<Packed>& words) {
    if (on_threads_) {
      Schedule shared = schedule_;
      shared.balancing = balancing::MergePath{};
      const Counters counted = execute(words, shared);
      counters_ += {0, counted.useful_lane_steps, counted.total_lane_steps};
      return;
    }
    static constexpr auto kInOrder = [] {
      std::array<ItemIndex, kGroupSize> items{};
      std::iota(items.begin(), items.end(), 0);
      return items;
    }();
    words.run(ItemList(kInOrder).first(words.size()), schedule_, counters_);
  }

  /// Sorts each run of keys with equal digits that is out of order.
  void sort_ties(LeadingDigit<Word> digit, std::span<Word> keys, Offsets offsets,
                 std::span<Place> sources) {
    constexpr std::size_t kStretch = 128;  // keys that one vectorised loop checks
    for (std::size_t at = 1; at < keys.size();) {
      const std::size_t stop = std::min(at + kStretch, keys.size());
      Word faults = 0;
      for (std::size_t i = at; i < stop; ++i) faults += digit.misorders(keys[i - 1], keys[i]);
      for (at = faults == 0 ? stop : at; at < stop; ++at) {
        if (!digit.misorders(keys[at - 1], keys[at])) continue;
        const auto next_segment = std::ranges::upper_bound(offsets, at);
        if (at == next_segment[-1]) continue;
        const Word tied = digit(keys[at]);
        std::size_t begin = at;
        while (begin > next_segment[-1] && digit(keys[begin - 1]) == tied) --begin;
        while (at < *next_segment && digit(keys[at]) == tied) ++at;
        sort_run(keys.subspan(begin, at - begin), sources.subspan(begin, at - begin));
      }
    }
  }

  /// The run's keys have a smaller range than those around them, so the recursion ends.
  void sort_run(std::span<Word> keys, std::span<Place> sources) {
    if (keys.size() <= 16) return insertion_sort(keys, sources);
    std::vector<Place> within(keys.size());
    sort(keys, std::array<std::size_t, 2>{0, keys.size()}, within);
    for (Place& place : within) place = sources[place];
    std::ranges::copy(within, sources.begin());
  }

  const Schedule& schedule_;
  Counters& counters_;
  const bool on_threads_;
  Scratch<> words_;
  Scratch<Word> old_keys_;
};

/// The kernel whose items are the groups: a few consecutive short segments, or one long one.
template <class Word>
class Groups {
 public:
  static constexpr std::uint64_t kGrain = Segments<Word>::kGrain;

  static std::vector<Variant> variants() { return sort::variants(); }

  Groups(const Segments<Word>& batch, const MoveValues& move_values)
      : batch_(batch), move_values_(move_values) {
    const Offsets offsets = batch.keys.offsets();
    for (std::size_t first = 0; first < batch.size(); first = starts_.back()) {
      const std::size_t limit = std::min(first + kGroupSize, batch.size());
      std::size_t end = first + 1;
      while (end < limit && offsets[end + 1] - offsets[first] <= kGroupSize) ++end;
      starts_.push_back(end);
    }
  }

  std::size_t size() const { return starts_.size() - 1; }
  Shape shape(ItemIndex group) const {
    const RaggedView<Word> keys = segments_of(group);
    const std::size_t count = keys.covered().size();
    return {static_cast<std::uint32_t>(count),
            static_cast<std::uint32_t>(std::bit_width(count / keys.size() | 1))};
  }

  void run(ItemList groups, const Schedule& schedule, Counters& counters) const {
    sort_groups(groups, GroupSorter<Word>(schedule, counters, false));
  }
  void run_on_threads(ItemIndex group, const Schedule& schedule, Counters& counters) const {
    sort_groups({&group, 1}, GroupSorter<Word>(schedule, counters, true));
  }

 private:
  RaggedView<Word> segments_of(ItemIndex group) const {
    const std::size_t count = starts_[group + 1] - starts_[group];
    return {batch_.keys.values(), batch_.keys.offsets().subspan(starts_[group], count + 1)};
  }

  void sort_groups(ItemList groups, GroupSorter<Word> sorter) const {
    Scratch<Place> scratch;
    for (const ItemIndex group : groups) {
      const RaggedView<Word> segments = segments_of(group);
      const std::span<Word> keys = segments.covered();
      if (keys.size() < 2) continue;
      const std::span<Place> sources(scratch.of_size(keys.size()), keys.size());
      batch_.order.encode_all(keys);
      sorter.sort(keys, segments.offsets_from_0(), sources);
      batch_.order.decode_all(keys);
      move_values_(segments.offsets().front(), sources);
    }
  }

  const Segments<Word>& batch_;
  const MoveValues& move_values_;
  std::vector<std::size_t> starts_{0};  ///< each group's first segment, and then the batch's size
};

}  // namespace

template <class Word>
Counters sort_stably(const Segments<Word>& batch, const MoveValues& move_values,
                     const Schedule& schedule) {
  batch.keys.expect_shapes();
  Counters counters = execute(Groups<Word>(batch, move_values), schedule);
  counters.items = batch.size();
  return counters;
}

template Counters sort_stably(const Segments<std::uint32_t>&, const MoveValues&, const Schedule&);
template Counters sort_stably(const Segments<std::uint64_t>&, const MoveValues&, const Schedule&);

}  // namespace weft::sort::detail
