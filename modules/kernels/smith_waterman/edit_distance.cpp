// Global edit distance by Myers' bit vectors. Neighbouring cells differ by -1, 0 or +1, so two
// words hold the differences down 32 rows of a column, and about twenty operations give the next
// column.
//
//   per_lane: a lane holds one pair,          per_vector: a lane holds one word of a strip of
//   and walks down each column's words.       rows, and is a column behind the lane above it.
//
// The query is stored as bit planes: plane p has bit p of each symbol. A row matches a column if
// all its planes agree with the column's symbol, so no lane needs a table.
#include <algorithm>
#include <array>
#include <bit>
#include <cstdlib>
#include <numeric>

#include <weft/kernels/smith_waterman/pass.hpp>
#include <weft/kernels/smith_waterman/traceback.hpp>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "weft/kernels/smith_waterman/edit_distance.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace weft::sw::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

using Word = std::uint32_t;
using WordTag = hn::ScalableTag<Word>;
using Words = hn::Vec<WordTag>;
constexpr std::int64_t kWordRows = 32;
constexpr std::int64_t kWordLanes = hn::MaxLanes(WordTag());

constexpr std::int64_t words_for(std::int64_t rows) { return (rows + kWordRows - 1) / kWordRows; }

/// The cells that are 1 more, and those that are 1 less, than their neighbours. Down a column each
/// row has a bit. Along a row only the lowest bit is used.
struct Differences {
  Words plus;
  Words minus;
};

/// The differences down column 0, and along row 0.
HWY_INLINE Differences down_the_border() { return {hn::Set(WordTag(), ~0U), hn::Zero(WordTag())}; }
HWY_INLINE Differences along_the_border() { return {hn::Set(WordTag(), 1), hn::Zero(WordTag())}; }

/// Moves `down` to the next column. `above` is the step to that column in the row above the word,
/// and the result is that step in the word's last row.
HWY_INLINE Differences next_column(Differences& down, Words matches, Differences above) {
  const Words free_down = hn::Or(matches, down.minus);
  const Words seeds = hn::Or(matches, above.minus);
  const Words free_along =
      hn::Or(hn::Xor(hn::Add(hn::And(seeds, down.plus), down.plus), down.plus), seeds);
  const Differences along{hn::Or(down.minus, hn::Not(hn::Or(free_along, down.plus))),
                          hn::And(down.plus, free_along)};
  const Words plus = hn::Or(hn::Add(along.plus, along.plus), above.plus);
  const Words minus = hn::Or(hn::Add(along.minus, along.minus), above.minus);
  down = {hn::Or(minus, hn::Not(hn::Or(free_down, plus))), hn::And(plus, free_down)};
  return {hn::ShiftRight<kWordRows - 1>(along.plus), hn::ShiftRight<kWordRows - 1>(along.minus)};
}

/// The sum of the differences down one lane's word, within its first `rows` rows.
HWY_INLINE int sum_of(Differences down, std::int64_t lane, std::int64_t rows) {
  HWY_ALIGN std::array<Word, kWordLanes> plus;
  HWY_ALIGN std::array<Word, kWordLanes> minus;
  hn::Store(down.plus, WordTag(), plus.data());
  hn::Store(down.minus, WordTag(), minus.data());
  const Word inside = rows < kWordRows ? (1U << rows) - 1 : ~0U;
  return std::popcount(plus[lane] & inside) - std::popcount(minus[lane] & inside);
}

template <std::size_t kBits>
struct Planes {
  Words planes[kBits];

  /// Fills every row of each lane with that lane's symbol.
  HWY_INLINE static Planes of_symbols(const Symbol* symbols) {
    const hn::RebindToSigned<WordTag> d;
    const auto wide = hn::PromoteTo(d, hn::LoadU(hn::Rebind<Symbol, WordTag>(), symbols));
    Planes result;
    for (std::size_t p = 0; p < kBits; ++p) {
      const auto on_top = hn::ShiftLeftSame(wide, static_cast<int>(kWordRows - 1 - p));
      result.planes[p] = hn::BitCast(WordTag(), hn::BroadcastSignBit(on_top));
    }
    return result;
  }

  /// The planes lie `stride` words apart.
  HWY_INLINE Words equal_to(const Word* others, std::int64_t stride) const {
    Words unequal = hn::Zero(WordTag());
    for (std::size_t p = 0; p < kBits; ++p)
      unequal = hn::Or(unequal, hn::Xor(planes[p], hn::LoadU(WordTag(), others + p * stride)));
    return hn::Not(unequal);
  }
};

template <std::size_t kBits>
class EditDistances {
 public:
  explicit EditDistances(const Pass& pass) : pass_(pass) {
    const Scoring& scoring = pass.options.scoring;
    const auto last = static_cast<Symbol>(scoring.symbols() - 1);
    ambiguous_ = scoring(last, last) == 0 ? scoring.symbols() : last;
  }

  /// Takes up to a vector of pairs, each with at most kLongestEditInALane symbols on each side.
  void in_lanes(ItemList given) const {
    const auto pair_in = [&](ItemIndex item) -> const Pair& { return pass_.pairs[item]; };
    std::array<ItemIndex, kWordLanes> sorted{};
    const std::span items = std::span(sorted).first(given.size());
    std::ranges::partial_sort_copy(given, items, [&](ItemIndex a, ItemIndex b) {
      return pair_in(a).target.size() < pair_in(b).target.size();
    });
    std::int64_t words = 0;
    for (const ItemIndex item : items)
      words = std::max(words, words_for(std::ssize(pair_in(item).query)));
    const std::int64_t columns = std::ssize(pair_in(items.back()).target);

    Word* const query = pass_.scratch.h.of_size<Word>(words * kBits * kWordLanes);
    Symbol* const target = pass_.scratch.query.of_size<Symbol>(columns * kWordLanes);
    for (std::int64_t lane = 0; const ItemIndex item : items) {
      write_planes(pair_in(item).query, query + lane, kWordLanes, kBits * kWordLanes);
      const Symbol* const symbols = pair_in(item).target.data();
      const std::int64_t size = std::ssize(pair_in(item).target);
      HWY_UNROLL(4)
      for (std::int64_t i = 0; i < size; ++i) target[i * kWordLanes + lane] = symbols[i];
      ++lane;
    }

    Differences down[words_for(kLongestEditInALane)];
    std::fill_n(down, words, down_the_border());
    // The lanes end in order, and each is read off at its own last column.
    for (std::int64_t lane = 0, column = 0; const ItemIndex item : items) {
      const Pair& pair = pair_in(item);
      for (const std::int64_t end = std::ssize(pair.target); column < end; ++column) {
        const auto symbols = Planes<kBits>::of_symbols(target + column * kWordLanes);
        Differences along = along_the_border();
        for (std::int64_t word = 0; word < words; ++word) {
          const Words matches = symbols.equal_to(query + word * kBits * kWordLanes, kWordLanes);
          along = next_column(down[word], matches, along);
        }
      }
      std::int64_t distance = column;
      for (std::int64_t row = 0, rows = std::ssize(pair.query); row < rows; row += kWordRows)
        distance += sum_of(down[row / kWordRows], lane, rows - row);
      report(item, distance);
      pass_.counters.useful_lane_steps += pair.query.size() * pair.target.size();
      ++lane;
    }
    pass_.counters.total_lane_steps += words * kWordRows * columns * kWordLanes;
  }

  /// Widens a band until it is sure to hold a best alignment. Each result limits the next band.
  void across_vectors(ItemIndex item) const {
    const Pair& pair = pass_.pairs[item];
    const std::int64_t stride = words_for(std::ssize(pair.query)) + kWordLanes;
    Word* const query = pass_.scratch.h.of_size<Word>(kBits * stride);
    write_planes(pair.query, query, stride, 1);
    // The target is stored backwards, so that the lanes' columns are adjacent.
    Symbol* const target =
        pass_.scratch.query.of_size<Symbol>(pair.target.size() + 2 * kWordLanes) + kWordLanes;
    std::ranges::reverse_copy(pair.target, target);

    const std::int64_t least = std::abs(std::ssize(pair.target) - std::ssize(pair.query));
    for (std::int64_t margin = kWordRows;;) {
      const std::int64_t distance = in_band(pair, {query, stride, target}, margin);
      const std::int64_t needed = (distance - least) / 2;
      if (needed <= margin) return report(item, distance);
      margin = std::min(needed, 16 * margin);
    }
  }

 private:
  struct Prepared {
    const Word* planes;
    std::int64_t stride;
    const Symbol* backwards;
  };

  /// A symbol that does not match itself, such as N, gets a code that no target has.
  void write_planes(Sequence query, Word* planes, std::int64_t plane_stride,
                    std::int64_t word_stride) const {
    const hn::CappedTag<Symbol, kWordRows> d;
    const auto unmatched = hn::Set(d, pass_.options.scoring.symbols());
    std::array<Symbol, kWordRows> padded{};
    for (std::size_t row = 0; row < query.size(); row += kWordRows, planes += word_stride) {
      const Symbol* symbols = &query[row];
      if (row + kWordRows > query.size()) {
        std::ranges::copy(query.subspan(row), padded.begin());
        symbols = padded.data();
      }
      std::array<Word, kBits> words{};
      for (std::size_t at = 0; at < kWordRows; at += hn::Lanes(d)) {
        auto codes = hn::LoadU(d, symbols + at);
        codes = hn::IfThenElse(hn::Eq(codes, hn::Set(d, ambiguous_)), unmatched, codes);
        for (std::size_t p = 0; p < kBits; ++p) {
          std::uint64_t bits = 0;
          hn::StoreMaskBits(d, hn::TestBit(codes, hn::Set(d, static_cast<Symbol>(1 << p))),
                            reinterpret_cast<std::uint8_t*>(&bits));
          words[p] |= static_cast<Word>(bits << at);
        }
      }
      for (std::size_t p = 0; p < kBits; ++p) planes[p * plane_stride] = words[p];
    }
  }

  /// Returns the cost of an alignment that is at least as good as any within `margin` diagonals of
  /// those between the matrix's corners. A cell outside the band is taken to be reached by a gap.
  std::int64_t in_band(const Pair& pair, Prepared prepared, std::int64_t margin) const {
    constexpr std::int64_t kStripRows = kWordRows * kWordLanes;
    const std::int64_t rows = std::ssize(pair.query);
    const std::int64_t columns = std::ssize(pair.target);
    const std::int64_t lowest = std::min<std::int64_t>(columns - rows, 0) - margin;
    const std::int64_t highest = std::max<std::int64_t>(columns - rows, 0) + margin;
    // The differences along the row above the strip. Its cell in column `first` is `corner`.
    auto* const steps = pass_.scratch.e.of_size<std::int8_t>(columns + kWordLanes);
    std::fill_n(steps, columns, 1);
    std::int64_t first = 0;
    std::int64_t corner = 0;
    for (std::int64_t top = 0;; top += kStripRows, corner += kStripRows) {
      const std::int64_t begin = std::max<std::int64_t>(top + lowest, 0);
      const std::int64_t end = std::min(top + kStripRows + highest, columns);
      corner = std::accumulate(steps + first, steps + begin, corner);
      first = begin;
      const bool is_last = top + kStripRows >= rows;
      if (is_last) corner = std::accumulate(steps + begin, steps + end, corner);
      const Differences down =
          sweep_strip(prepared.planes + top / kWordRows, prepared.stride,
                      prepared.backwards + columns - 1 - begin, steps + begin, end - begin);
      pass_.counters.useful_lane_steps += std::min(rows - top, kStripRows) * (end - begin);
      pass_.counters.total_lane_steps += kStripRows * (end - begin + kWordLanes - 1);
      if (!is_last) continue;
      for (std::int64_t row = top; row < rows; row += kWordRows)
        corner += sum_of(down, (row - top) / kWordRows, rows - row);
      return corner;
    }
  }

  /// Replaces `steps` by those of the strip's last row, and returns its last column.
  static Differences sweep_strip(const Word* planes, std::int64_t stride,
                                 const Symbol* first_symbol, std::int8_t* steps,
                                 std::int64_t width) {
    const WordTag d;
    const auto from_above =
        hn::IndicesFromVec(d, hn::And(hn::Iota(d, kWordLanes - 1), hn::Set(d, kWordLanes - 1)));
    const auto enter = [&](bool is_set, Words others) HWY_ATTR {
      return hn::IfThenElse(hn::FirstN(d, 1), hn::Set(d, is_set ? 1 : 0), others);
    };
    Differences down = down_the_border();
    Differences along = along_the_border();
    for (std::int64_t step = 0; step < width + kWordLanes - 1; ++step) {
      const Words matches = Planes<kBits>::of_symbols(first_symbol - step).equal_to(planes, stride);
      const Differences before = down;
      along = next_column(
          down, matches, {enter(steps[step] > 0, along.plus), enter(steps[step] < 0, along.minus)});
      along = {hn::TableLookupLanes(along.plus, from_above),
               hn::TableLookupLanes(along.minus, from_above)};
      if (const std::int64_t finished = step + 1 - kWordLanes; finished >= 0)
        steps[finished] = static_cast<std::int8_t>(hn::GetLane(hn::Sub(along.plus, along.minus)));
      if (HWY_UNLIKELY(step < kWordLanes || step >= width)) {
        const auto active = hn::AndNot(hn::FirstN(d, std::max<std::int64_t>(step + 1 - width, 0)),
                                       hn::FirstN(d, std::min(step + 1, kWordLanes)));
        down = {hn::IfThenElse(active, down.plus, before.plus),
                hn::IfThenElse(active, down.minus, before.minus)};
      }
    }
    return down;
  }

  void report(ItemIndex item, std::int64_t distance) const {
    const Pair& pair = pass_.pairs[item];
    set_end({-static_cast<int>(distance), std::ssize(pair.query), std::ssize(pair.target)},
            pass_.options.output, pass_.alignments[item]);
  }

  const Pass& pass_;
  Symbol ambiguous_;  ///< the symbol that does not match itself, or else one past the last
};

template <std::size_t kBits>
void run_with_planes(const Pass& pass, ItemList in_lanes, ItemList across_vectors) {
  const EditDistances<kBits> distances(pass);
  const auto vector_from = [&](std::size_t first) {
    const ItemList rest = in_lanes.subspan(std::min(first, in_lanes.size()));
    return rest.first(std::min<std::size_t>(rest.size(), kWordLanes));
  };
  for (std::size_t first = 0; first < in_lanes.size(); first += kWordLanes) {
    for (const ItemIndex next : vector_from(first + kWordLanes)) anticipate(pass.pairs[next]);
    distances.in_lanes(vector_from(first));
  }
  for (const ItemIndex item : across_vectors) distances.across_vectors(item);
}

}  // namespace

void edit_distances(const Pass& pass, ItemList in_lanes, ItemList across_vectors) {
  if (pass.options.scoring.symbols() < 8) return run_with_planes<3>(pass, in_lanes, across_vectors);
  run_with_planes<5>(pass, in_lanes, across_vectors);
}

}  // namespace weft::sw::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace weft::sw {
HWY_EXPORT(edit_distances);

void run_edit_distances(const Pass& pass, ItemList in_lanes, ItemList across_vectors) {
  HWY_DYNAMIC_DISPATCH(edit_distances)(pass, in_lanes, across_vectors);
}
}  // namespace weft::sw
#endif
