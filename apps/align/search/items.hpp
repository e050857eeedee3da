// The items that pass between the modules of a database search. An item's `parent` is the number of
// its query within the batch.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include <weft/kernels/smith_waterman/alignment.hpp>

#include "align/search/box.hpp"

namespace gpualign::search {

struct Strands {
  std::vector<weft::sw::Symbol> forward;
  std::vector<weft::sw::Symbol> reverse;  ///< empty for protein

  weft::sw::Sequence operator[](bool is_reverse) const { return is_reverse ? reverse : forward; }
};

/// A query, or one reading frame of a query that is translated.
struct Query {
  Strands symbols;
  /// `symbols` with N for each base that copies a tandem repeat's previous unit. It is empty for
  /// protein, and for DNA that has no such repeats.
  Strands masked;
  double at_content = 0.5;
  int exact_score = 0;  ///< the query's score against itself
  /// A window with at least this score skips the screen of repeat_screen.hpp, because its hit may
  /// be significant through tandem repeats alone.
  int min_unscreened_score = 0;
  int min_score = 1;  ///< No hit that scores less is reported, except as the best of its target.
  std::uint8_t frame = 0;   ///< the index of its ReadingFrame
  std::string translation;  ///< that frame's letters; empty unless the query is translated

  std::size_t size() const { return symbols.forward.size(); }
};

struct NumberedQuery {
  std::uint32_t parent;  ///< the query's number in its batch, which all its frames share
  std::uint32_t length;
  bool may_have_hits;    ///< false if even a perfect match would score too little
  int min_filter_score;  ///< what a target must score in the design's filter, if it has one
  const Query* query;    ///< in the host's memory: a GPU only copies the pointer
};

/// A box on one strand of the query, with the score of its best alignment.
struct Window {
  Box box;
  bool reverse = false;
  int score = 0;

  /// A sort key: the highest score first, then the forward strand, then the earlier position in the
  /// target.
  constexpr auto rank() const { return std::tuple(-score, reverse, box); }

  weft::sw::Pair pair(const Strands& query, weft::sw::Sequence target) const {
    return {query[reverse].subspan(box.query.begin, box.query.size()),
            target.subspan(box.target.begin, box.target.size())};
  }

  bool operator==(const Window&) const = default;
};

/// A sort key for targets, with the best first: the negated best score, and the target's number.
using TargetRank = std::pair<int, std::uint32_t>;

/// One unit of scoring work: a query against a target, or against one window of their matrix.
struct Probe {
  std::uint32_t parent;
  std::uint32_t target;
  const Query* query;
  Window window;
  bool holds_piece = false;  ///< The window is a tile that scores enough to be extended into a hit.

  constexpr TargetRank rank() const { return {-window.score, target}; }
  bool operator==(const Probe&) const = default;
};

inline Box box_of(const weft::sw::Alignment& alignment) {
  return {{alignment.target_begin, alignment.target_end},
          {alignment.query_begin, alignment.query_end}};
}

/// What a report needs of a hit's target, which may no longer be in memory by then.
struct TargetExcerpt {
  std::string title;
  std::string letters;       ///< the aligned ones
  std::uint32_t length = 0;  ///< of the whole target

  bool operator==(const TargetExcerpt&) const = default;
};

/// An alignment of a query to a target. Its query positions count along the strand that is aligned.
struct Hit {
  std::uint32_t parent = 0;
  std::uint32_t target = 0;
  bool reverse = false;
  weft::sw::Alignment alignment;
  int corrected_score = 0;  ///< the adjusted score, which gives the E-value: see `Criteria::admits`
  std::uint8_t frame = 0;

  // These two are set once the hit has left the graph.
  int best_on_target = 0;  ///< the score by which the target is ranked
  TargetExcerpt excerpt;

  TargetRank target_rank() const { return {-best_on_target, target}; }

  Box box() const { return box_of(alignment); }

  /// The hit's box, with its query positions counted along the given strand.
  Box box_on(bool is_reverse, std::size_t query_length) const {
    const auto [in_target, in_query] = box();
    return {in_target, is_reverse == reverse ? in_query : in_query.mirrored(query_length)};
  }

  bool operator==(const Hit&) const = default;
};

/// A Hit as a plain value, which a link can carry on any device. Its CIGAR is in the arena Cigars.
struct StoredHit {
  std::uint32_t parent;
  std::uint32_t target;
  Window window;
  int corrected_score;
  std::uint8_t frame;
  std::size_t first_run;
  std::size_t runs;

  bool operator==(const StoredHit&) const = default;
};

/// Removes the leading items that have the same value of `field`, and returns them.
template <class Item, class Field>
constexpr std::span<Item> take_run(std::span<Item>& items, Field field) {
  std::size_t count = 0;
  while (count < items.size() && items[count].*field == items.front().*field) ++count;
  return std::exchange(items, items.subspan(count)).first(count);
}

}  // namespace gpualign::search
