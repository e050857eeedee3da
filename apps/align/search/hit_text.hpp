#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "align/search/items.hpp"
#include "align/search/targets.hpp"

namespace gpualign::search {

/// A hit, with all that a report may say of it. Places count from 1 and include both ends. On the
/// reverse strand the query's rise and the target's fall, as in BLAST.
struct HitText {
  std::string_view query;
  std::string_view title;  ///< of the target
  std::size_t query_length = 0;
  std::size_t target_length = 0;
  std::size_t query_start = 0;
  std::size_t query_end = 0;
  std::size_t target_start = 0;
  std::size_t target_end = 0;
  std::size_t covered = 0;  ///< the letters of the query in any of its hits on this target
  bool is_dna = false;
  bool reverse = false;
  std::string query_row;  ///< the aligned letters, with '-' in a gap
  std::string target_row;
  std::string marks;  ///< the row that stands between those two
  std::size_t identities = 0;
  std::size_t positives = 0;  ///< identities, and other pairs that score above 0
  std::size_t gaps = 0;
  std::size_t gap_opens = 0;
  int score = 0;
  double bits = 0;
  double expected = 0;

  /// Without `covered`, `bits` and `expected`.
  HitText(const Hit& hit, std::string_view name, std::string_view letters, const Targets& targets,
          const weft::sw::Scoring& scoring);
};

/// The number of a query's letters that lie in any of these hits.
std::size_t letters_covered_by(std::span<const Hit> hits, std::size_t query_length);

/// Lines of tab-separated columns.
class Blast6 {
 public:
  /// BLAST's names, between spaces or commas; `std` is its usual twelve. Throws at an unknown one.
  explicit Blast6(const std::string& columns);

  void write(const HitText& hit, std::string& text) const;

 private:
  std::vector<std::string (*)(const HitText&)> columns_;
};

/// For people: the two rows, with what matches between them.
void write_pairwise(const HitText& hit, std::string& text);

}  // namespace gpualign::search
