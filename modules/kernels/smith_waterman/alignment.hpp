// The inputs, options and results of the Smith-Waterman kernel. reference.cpp defines the results.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <weft/kernels/smith_waterman/scoring.hpp>

namespace weft::sw {

using Sequence = std::span<const Symbol>;

struct Pair {
  Sequence query;
  Sequence target;
  std::int32_t diagonal = 0;  ///< a local band's centre: target position minus query position
  /// The query is a reverse complement, so `start_bonus` and `end_bonus` change places.
  bool reverse = false;
  /// The score is likely to be at least this. It changes no result, but spares the CPU a try in
  /// lanes that are too narrow.
  std::uint16_t likely_score = 0;
};

enum class Mode {
  local,        ///< any part of the query against any part of the target
  global,       ///< both, end to end
  semi_global,  ///< the whole query against any part of the target
  extension,    ///< from the start of both, to wherever the score is highest
};

/// Each level includes those before it, and costs more. Fields not asked for are 0 or empty.
enum class Output {
  score,
  ends,   ///< `query_end` and `target_end`
  cigar,  ///< the beginnings, and the CIGAR
};

struct Options {
  Scoring scoring = Scoring::dna();
  Mode mode = Mode::local;
  Output output = Output::score;
  /// Local and extension: the maximum number of diagonals between a cell and the pair's `diagonal`.
  std::optional<std::uint32_t> band;
  /// Extension: stop after the first column whose best cell is more than this below the best.
  std::optional<int> drop_off;
  /// Local and extension: added to the score for each free end of the query that is reached.
  int end_bonus = 0;
  /// Local: if set, it replaces `end_bonus` at the start of the query.
  std::optional<int> start_bonus;
};

/// What a local alignment gains for reaching the start of its query, and the end.
struct Bonuses {
  int start = 0;
  int end = 0;

  constexpr Bonuses on_strand(bool reverse) const { return reverse ? Bonuses{end, start} : *this; }
  constexpr int larger() const { return std::max(start, end); }
  bool operator==(const Bonuses&) const = default;
};

struct CigarRun {
  Edit edit;
  std::uint32_t length;

  auto operator<=>(const CigarRun&) const = default;
};

/// One pair's result. Among alignments of equal score, it is the one that ends first in the target,
/// and then first in the query; it is as short as possible, and its gaps are as far left as
/// possible. Ranges are half open.
struct Alignment {
  int score = 0;
  std::uint32_t query_begin = 0;
  std::uint32_t query_end = 0;
  std::uint32_t target_begin = 0;
  std::uint32_t target_end = 0;
  std::vector<CigarRun> cigar;

  bool operator==(const Alignment&) const = default;
};

inline char letter_of(Edit edit) { return "MID"[static_cast<int>(edit)]; }

inline std::string to_string(std::span<const CigarRun> cigar) {
  std::string text;
  for (const CigarRun run : cigar) text += std::to_string(run.length) + letter_of(run.edit);
  return text;
}

}  // namespace weft::sw
