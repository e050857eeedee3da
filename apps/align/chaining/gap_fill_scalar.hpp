// The scalar reference of the GapFill kernel, and the traceback that the CPU's forms share.
// gap_fill.cpp has the recurrence.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>

#include <weft/core/item.hpp>

#include "align/batch/batch_view.hpp"

namespace gpualign::gap_fill {

/// A cell's `decisions` are its traceback byte. The low three bits are the Source of H. Above them
/// is a bit for each kind of gap, set if the next cell's gap extends this cell's instead of
/// opening.
enum Source : std::int8_t { kMatch, kDeletion, kLongDeletion, kInsertion, kLongInsertion };
inline constexpr int kSourceBits = 7;
constexpr std::int8_t continues(int source) { return static_cast<std::int8_t>(4 << source); }

constexpr weft::sw::GapCosts costs_of(int source, const TwoPieceScores& scores) {
  const bool is_long = source == kLongDeletion || source == kLongInsertion;
  const weft::sw::Gaps gaps = is_long ? scores.long_gaps : scores.gaps;
  return source < kInsertion ? gaps.deletion : gaps.insertion;
}

constexpr weft::Shape shape_of(const weft::sw::Pair& pair) {
  return {static_cast<std::uint32_t>(pair.query.size()),
          static_cast<std::uint32_t>(pair.target.size())};
}

/// What a cell passes to the next one in its row or column: its H, and that cell's two gap scores.
struct Outgoing {
  int best;
  std::array<int, 2> gaps;
};

/// Fills `decisions`, row by row. `row` is working memory with an element for each column.
constexpr void fill(const weft::sw::Pair& pair, const TwoPieceScores& scores,
                    std::span<Outgoing> row, std::span<std::int8_t> decisions) {
  const auto border = [&](Edit along, std::size_t length) {
    const Edit across = along == Edit::deletion ? Edit::insertion : Edit::deletion;
    const int best = length == 0 ? 0 : -scores.of_gap(along, static_cast<std::int64_t>(length));
    return Outgoing{best,
                    {best - scores.gaps[across].of(1), best - scores.long_gaps[across].of(1)}};
  };
  for (std::size_t j = 0; j < row.size(); ++j) row[j] = border(Edit::deletion, j + 1);
  for (std::size_t i = 0; i < pair.query.size(); ++i) {
    int diagonal = border(Edit::insertion, i).best;
    Outgoing left = border(Edit::insertion, i + 1);
    for (std::size_t j = 0; j < row.size(); ++j) {
      const auto gap = [&](int source) -> int& {
        return (source < kInsertion ? left : row[j]).gaps[(source - kDeletion) % 2];
      };
      int best = diagonal + scores.of_pair(pair.query[i], pair.target[j]);
      int decision = kMatch;
      for (int source = kDeletion; source <= kLongInsertion; ++source) {
        if (gap(source) > best) decision = source;
        best = std::max(best, gap(source));
      }
      for (int source = kDeletion; source <= kLongInsertion; ++source) {
        const auto [open, extend] = costs_of(source, scores);
        if (gap(source) > best - open) decision |= continues(source);
        gap(source) = std::max(gap(source), best - open) - extend;
      }
      decisions[i * row.size() + j] = static_cast<std::int8_t>(decision);
      diagonal = row[j].best;
      row[j].best = best;
    }
  }
}

/// Looks up the traceback bytes that `fill` wrote.
struct ByRows {
  std::span<const std::int8_t> decisions;
  std::size_t columns;

  constexpr std::int8_t operator()(std::size_t i, std::size_t j) const {
    return decisions[i * columns + j];
  }
};

/// Traces back from the last cell, and passes the CIGAR's runs to `visit`, last first.
/// `decisions(i, j)` gives a traceback byte, with i and j from 0.
template <class Decisions, class Visit>
constexpr void trace_back(const weft::sw::Pair& pair, Decisions decisions, Visit visit) {
  CigarRun run{Edit::match, 0};
  const auto add = [&](Edit edit, std::size_t length) {
    if (length == 0) return;
    if (run.edit != edit && run.length > 0) visit(run);
    run = {edit, static_cast<std::uint32_t>(length) + (run.edit == edit ? run.length : 0)};
  };
  std::size_t i = pair.query.size();
  std::size_t j = pair.target.size();
  while (i > 0 && j > 0) {
    const int source = decisions(i - 1, j - 1) & kSourceBits;
    const std::size_t from_i = i;
    const std::size_t from_j = j;
    if (source == kMatch) {
      do --i, --j;
      while (i > 0 && j > 0 && (decisions(i - 1, j - 1) & kSourceBits) == kMatch);
      add(Edit::match, from_i - i);
    } else {
      std::size_t& along = source < kInsertion ? j : i;
      do --along;
      while (along > 0 && (decisions(i - 1, j - 1) & continues(source)) != 0);
      add(Edit::deletion, from_j - j);
      add(Edit::insertion, from_i - i);
    }
  }
  add(Edit::deletion, j);
  add(Edit::insertion, i);
  if (run.length > 0) visit(run);
}

}  // namespace gpualign::gap_fill
