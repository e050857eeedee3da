// Segmented sort on a GPU. One lane sorts a short segment in registers, and a warp sorts a tile of
// a longer one in shared memory. The tiles of a long segment are then merged in rounds by all
// threads, each of which takes its own range of the merge path.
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

template Counters sort_words(cuda::Stream&, cuda::RaggedSpan<std::uint32_t>, Order<std::uint32_t>,
                             const Schedule&);
template Counters sort_words(cuda::Stream&, cuda::RaggedSpan<std::uint64_t>, Order<std::uint64_t>,
                             const Schedule&);

}  // namespace weft::sort::gpu::detail
