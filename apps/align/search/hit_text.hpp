// Writes hits in BLAST's formats: tabular (blast6) and pairwise.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "align/input/reads.hpp"
#include "align/search/items.hpp"
#include "align/search/request.hpp"

namespace gpualign::search {

/// A hit, with every field that a report can show. Positions count from 1 and include both ends. On
/// the reverse strand, `target_start` is greater than `target_end`, as in BLAST. A translated
/// query's positions and length are in bases, and in a reverse frame `query_start` is the greater.
struct HitText {
  std::string_view query;
  std::string_view title;  ///< the target's name and comment
  std::size_t query_length = 0;
  std::size_t target_length = 0;
  std::size_t query_start = 0;
  std::size_t query_end = 0;
  std::size_t target_start = 0;
  std::size_t target_end = 0;
  std::size_t covered = 0;  ///< the number of query letters in any hit on this target
  bool is_dna = false;
  bool reverse = false;
  int frame = 0;          ///< `ReadingFrame::number`, or 0 unless the query is translated
  std::string query_row;  ///< the aligned letters, with '-' in a gap
  std::string target_row;
  std::string marks;  ///< the line between the two rows, which marks the matches
  std::size_t identities = 0;
  std::size_t positives = 0;  ///< identities, and other pairs that score above 0
  std::size_t gaps = 0;
  std::size_t gap_opens = 0;
  int score = 0;
  double bits = 0;
  double expected = 0;

  /// Sets all fields except `covered`, `bits` and `expected` (the E-value), which the caller sets.
  /// `letters` are those of `read`, or their translation.
  HitText(const Hit& hit, const Read& read, std::string_view letters, const Request& request);
};

/// The letters of a hit's query, as it was given, that the hit aligns.
Range range_in_query(const Hit& hit, std::size_t query_length, const Request& request);

/// The number of those letters that lie in any of these hits.
std::size_t letters_covered_by(std::span<const Hit> hits, std::size_t query_length,
                               const Request& request);

/// Writes hits as lines of tab-separated columns, like BLAST's `-outfmt 6`.
class Blast6 {
 public:
  /// `columns` lists BLAST's column names, separated by spaces or commas. `std` means the usual
  /// twelve. Throws at an unknown name.
  explicit Blast6(const std::string& columns);

  void write(const HitText& hit, std::string& text) const;

 private:
  std::vector<std::string (*)(const HitText&)> columns_;
};

/// Appends the alignment for people to read: the query's row and the target's, with a line between
/// them that marks the matches.
void write_pairwise(const HitText& hit, std::string& text);

}  // namespace gpualign::search
