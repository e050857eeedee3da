// Segmented sort on a GPU. One lane sorts a short segment in registers, and a warp sorts a tile of
// a longer one in shared memory. The tiles of a long segment are then merged in rounds by all
// threads, each of which takes its own range of the merge path.
//
// To sort with values, 32 bits of each key are packed into a word, above the key's index. No two
// words are equal, so the sort is stable. Keys of 64 bits take two rounds, the low half first.
#include <weft/kernels/sort/gpu.hpp>

#include <weft/cuda/pieces.hpp>
#include <weft/kernels/sort/merge_path.hpp>
#include <weft/kernels/sort/network.hpp>

namespace weft::sort::gpu::detail {

using cuda::kWarpLanes;
using cuda::SegmentPiece;

constexpr std::uint32_t kTile = 512;
constexpr std::uint32_t kStretch = 8;

template <class Word>
WEFT_DEVICE void compare(Word& low, Word& high) {
  const Word lesser = std::min(low, high);
  high = std::max(low, high);
  low = lesser;
}

template <class Word>
struct Sorting {
  static constexpr std::uint32_t kLaneLength = kLaneKeys;
  static constexpr std::size_t kWarpBytes = kTile * sizeof(Word);

  Word* keys;
  Word* spare;
  const std::size_t* offsets;
  Order<Word> order;

  WEFT_DEVICE int rounds_of(ItemIndex item) const {
    int rounds = 0;
    while (std::uint64_t{kTile} << rounds < offsets[item + 1] - offsets[item]) ++rounds;
    return rounds;
  }

  /// Sorted runs stay encoded until the last round. They alternate between the two arrays, so that
  /// the last round writes to `keys`.
  WEFT_DEVICE void store(std::uint64_t at, Word word, int rounds_left) const {
    (rounds_left % 2 == 0 ? keys : spare)[at] = rounds_left == 0 ? order.decode(word) : word;
  }

  WEFT_DEVICE void in_lane(ItemIndex /*number*/, SegmentPiece piece) const {
    constexpr auto kNetwork = network<kLaneKeys>();
    std::array<Word, kLaneKeys> words;
    WEFT_UNROLL
    for (std::uint32_t i = 0; i < kLaneKeys; ++i) {
      words[i] = i < piece.length ? order.encode(keys[piece.begin + i]) : ~Word{0};
    }
    WEFT_UNROLL
    for (const Comparator pair : kNetwork) compare(words[pair.low], words[pair.high]);
    const int rounds = rounds_of(piece.item);
    WEFT_UNROLL
    for (std::uint32_t i = 0; i < kLaneKeys; ++i) {
      if (i < piece.length) store(piece.begin + i, words[i], rounds);
    }
  }

  /// Sorts a tile by a bitonic network whose comparators all put the smaller key first, so that the
  /// comparators past the end of the tile can be skipped.
  WEFT_DEVICE void in_warp(ItemIndex /*number*/, SegmentPiece piece) const {
    const unsigned lane = cuda::SubWarp{}.lane();
    Word* const tile = cuda::shared_memory<Word>() + threadIdx.x / kWarpLanes * kTile;
    for (unsigned i = lane; i < piece.length; i += kWarpLanes) {
      tile[i] = order.encode(keys[piece.begin + i]);
    }
    __syncwarp();
    for (unsigned run = 1; run < piece.length; run *= 2) {
      for (unsigned reach = run; reach > 0; reach /= 2) {
        for (unsigned pair = lane;; pair += kWarpLanes) {
          const unsigned low = 2 * pair - (pair & (reach - 1));
          const unsigned high = low ^ (reach == run ? 2 * run - 1 : reach);
          if (low >= piece.length) break;
          if (high < piece.length) compare(tile[low], tile[high]);
        }
        __syncwarp();
      }
    }
    const int rounds = rounds_of(piece.item);
    for (unsigned i = lane; i < piece.length; i += kWarpLanes)
      store(piece.begin + i, tile[i], rounds);
  }

  /// Writes kStretch outputs of one round of merging, starting `within` keys into the piece.
  WEFT_DEVICE void merge(SegmentPiece piece, std::uint32_t within, int round) const {
    const int rounds_left = rounds_of(piece.item) - round;
    if (rounds_left <= 0 || within >= piece.length) return;
    const Word* const from = rounds_left % 2 == 0 ? keys : spare;
    const std::uint64_t run = std::uint64_t{kTile} << round;
    const std::uint64_t at = piece.begin + within;
    const std::uint64_t begin = at - ((at - offsets[piece.item]) & (2 * run - 1));
    const std::uint64_t end = std::min<std::uint64_t>(begin + 2 * run, offsets[piece.item + 1]);
    const std::uint64_t middle = std::min(begin + run, end);
    const RunPair<Word> runs{{from + begin, middle - begin}, {from + middle, end - middle}};
    std::uint64_t a = begin + runs.taken_from_a(at - begin);
    std::uint64_t b = middle + (at - a);
    for (std::uint64_t to = at; to < at + kStretch && to < end; ++to) {
      const bool from_a = b == end || (a < middle && from[a] <= from[b]);
      store(to, from[from_a ? a++ : b++], rounds_left - 1);
    }
  }
};

template <class Word>
Counters sort_words(cuda::Stream& stream, cuda::RaggedSpan<Word> keys, Order<Word> order,
                    const Schedule& schedule) {
  schedule.check(variants());
  if (keys.values.empty()) return {keys.size()};
  const auto pieces = cuda::Pieces::cut(stream, keys.offsets, kTile);
  const auto spare = stream.allocate<Word>(pieces.are_whole() ? 0 : keys.values.size());
  const Sorting<Word> sorting{keys.values.data(), spare.data(), keys.offsets.data(), order};
  const Counters counters = cuda::run_job(stream, sorting, pieces, schedule);
  if (pieces.are_whole()) return counters;

  const auto max_rounds = stream.zeros<int>(1);
  int* const rounds_needed = max_rounds.data();
  const SegmentPiece* const all = pieces.all.data();
  const auto tiles = cuda::expand<SegmentPiece>(
      stream, pieces.all.size(), [=] __device__(std::size_t i, cuda::Emit<SegmentPiece>& emit) {
        const int rounds = sorting.rounds_of(all[i].item);
        if (rounds == 0) return;
        atomicMax(rounds_needed, rounds);
        emit(all[i]);
      });
  const SegmentPiece* const tile = tiles.data();
  for (int round = 0, rounds = stream.fetch(rounds_needed); round < rounds; ++round) {
    cuda::for_each(stream, tiles.size() * (kTile / kStretch), [=] __device__(std::size_t i) {
      sorting.merge(tile[i * kStretch / kTile], i * kStretch % kTile, round);
    });
  }
  stream.wait();
  return counters;
}

/// Moves each value as one or more consecutive Units.
template <class Unit>
void move_in_units(cuda::Stream& stream, std::span<std::byte> values,
                   std::span<const std::uint32_t> sources) {
  const std::size_t units = values.size() / sources.size() / sizeof(Unit);
  const auto copy = stream.allocate<Unit>(units * sources.size());
  stream.copy(values.data(), copy.data(), values.size());
  const Unit* const from = copy.data();
  Unit* const to = reinterpret_cast<Unit*>(values.data());
  const std::uint32_t* const source = sources.data();
  cuda::for_each(stream, sources.size(), [=] __device__(std::size_t i) {
    for (std::size_t unit = 0; unit < units; ++unit) {
      to[i * units + unit] = from[source[i] * units + unit];
    }
  });
}

void move_values(cuda::Stream& stream, std::span<std::byte> values,
                 std::span<const std::uint32_t> sources) {
  if (sources.empty()) return;
  const std::size_t size_and_address =
      values.size() / sources.size() | reinterpret_cast<std::uintptr_t>(values.data());
  if (size_and_address % 8 == 0) return move_in_units<std::uint64_t>(stream, values, sources);
  if (size_and_address % 4 == 0) return move_in_units<std::uint32_t>(stream, values, sources);
  move_in_units<std::uint8_t>(stream, values, sources);
}

template <class Word>
Counters sort_stably(cuda::Stream& stream, cuda::RaggedSpan<Word> keys, Order<Word> order,
                     std::span<std::uint32_t> sources, const Schedule& schedule) {
  const std::size_t count = keys.values.size();
  cuda::expect_indexable(count);
  const auto packed = stream.allocate<std::uint64_t>(count);
  const Word* const key = keys.values.data();
  std::uint64_t* const word = packed.data();
  std::uint32_t* const source = sources.data();
  Counters counters;
  for (unsigned shift = 0; shift < 8 * sizeof(Word); shift += 32) {
    cuda::for_each(stream, count, [=] __device__(std::size_t i) {
      const std::uint64_t encoded = order.encode(key[shift == 0 ? i : source[i]]);
      word[i] = encoded >> shift << 32 | i;
    });
    counters += sort_words<std::uint64_t>(stream, {packed.span(), keys.offsets}, {}, schedule);
    if (shift > 0) {  // the indexes are places in the first round's order
      cuda::for_each(stream, count,
                     [=] __device__(std::size_t i) { word[i] = source[std::uint32_t(word[i])]; });
    }
    cuda::for_each(stream, count,
                   [=] __device__(std::size_t i) { source[i] = std::uint32_t(word[i]); });
  }
  move_values(stream, std::as_writable_bytes(keys.values), sources);
  counters.items = keys.size();
  return counters;
}

template Counters sort_stably(cuda::Stream&, cuda::RaggedSpan<std::uint32_t>, Order<std::uint32_t>,
                              std::span<std::uint32_t>, const Schedule&);
template Counters sort_stably(cuda::Stream&, cuda::RaggedSpan<std::uint64_t>, Order<std::uint64_t>,
                              std::span<std::uint32_t>, const Schedule&);
template Counters sort_words(cuda::Stream&, cuda::RaggedSpan<std::uint32_t>, Order<std::uint32_t>,
                             const Schedule&);
template Counters sort_words(cuda::Stream&, cuda::RaggedSpan<std::uint64_t>, Order<std::uint64_t>,
                             const Schedule&);

}  // namespace weft::sort::gpu::detail
