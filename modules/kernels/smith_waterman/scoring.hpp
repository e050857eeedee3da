#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace weft::sw {

/// A letter's index in its alphabet.
using Symbol = std::uint8_t;

/// A gap of k symbols costs open + k * extend.
struct GapCosts {
  int open = 6;
  int extend = 1;

  constexpr int of(std::int64_t length) const { return static_cast<int>(open + length * extend); }
  bool operator==(const GapCosts&) const = default;
};

/// M, I and D, numbered as in BAM. An insertion has symbols of only the query, and a deletion of
/// only the target.
enum class Edit : std::uint8_t { match, insertion, deletion };

/// The costs of both kinds of gap.
struct Gaps {
  GapCosts deletion;
  GapCosts insertion;

  constexpr Gaps(GapCosts both = {}) : deletion(both), insertion(both) {}
  constexpr Gaps(GapCosts of_deletion, GapCosts of_insertion)
      : deletion(of_deletion), insertion(of_insertion) {}

  constexpr GapCosts operator[](Edit gap) const {
    return gap == Edit::insertion ? insertion : deletion;
  }
  constexpr bool are_equal() const { return deletion == insertion; }

  /// Returns costs at which a gap costs this much more to open.
  constexpr Gaps with_surcharge(int points) const {
    return {{deletion.open + points, deletion.extend}, {insertion.open + points, insertion.extend}};
  }

  /// Lower and upper bounds on the cost of a gap of either kind.
  constexpr GapCosts least() const {
    return {std::min(deletion.open, insertion.open), std::min(deletion.extend, insertion.extend)};
  }
  constexpr GapCosts most() const {
    return {std::max(deletion.open, insertion.open), std::max(deletion.extend, insertion.extend)};
  }
  bool operator==(const Gaps&) const = default;
};

/// An alphabet, the score of each pair of its symbols, and the cost of gaps. Every score and the
/// cost of a gap of length 1 must fit in a signed byte; the factory functions throw otherwise.
class Scoring {
 public:
  /// The maximum size of an alphabet. One more symbol is reserved for padding, and scores 0 against
  /// every symbol.
  static constexpr Symbol kMaxSymbols = 31;
  static constexpr Symbol kAmbiguousBase = 4;

  /// Scoring for the alphabet A, C, G, T and N. Any pair with an N costs `ambiguous`.
  static Scoring dna(int match = 1, int mismatch = 4, GapCosts gaps = {}, int ambiguous = 1);

  /// Scoring by one of NCBI's matrices: BLOSUM45, 50, 62, 80 or 90, or PAM30, 70 or 250.
  static Scoring protein(std::string_view matrix = "BLOSUM62", GapCosts gaps = {11, 1});

  /// Scoring under which an alignment's score is minus its number of substitutions, inserted
  /// letters and deleted letters. Each of these letters matches only itself, and `encode` refuses
  /// others.
  static Scoring edit_distance(std::string_view letters = "ACGTN");

  /// Parses a square matrix in NCBI's text format. Rows are the query's letters.
  static Scoring from_matrix(std::string_view text, GapCosts gaps);

  /// Returns a copy in which deletions and insertions have these costs.
  Scoring with_gaps(Gaps gaps) const;

  /// Converts upper- or lower-case text to symbols. In DNA, U becomes T, and any other unknown
  /// letter becomes N. With a matrix, an unknown letter becomes X, if the matrix has X. Throws at
  /// anything else that is not in the alphabet.
  std::vector<Symbol> encode(std::string_view text) const;

  int operator()(Symbol query, Symbol target) const { return scores_[query][target]; }
  const std::int8_t* row(Symbol query) const { return scores_[query].data(); }
  Symbol symbols() const { return static_cast<Symbol>(letters_.size()); }
  const std::string& letters() const { return letters_; }
  Gaps gaps_by_kind() const { return gaps_; }
  GapCosts gaps() const { return gaps_.least(); }  ///< a lower bound, if the two kinds differ
  bool is_dna() const { return is_dna_; }
  /// Whether this is `edit_distance`, except that the last symbol may match nothing, as N in `dna`.
  bool counts_edits() const;
  int highest() const { return highest_; }  ///< at least 0
  int lowest() const { return lowest_; }    ///< at most 0

 private:
  Scoring(std::string letters, GapCosts gaps);
  /// A letter that is not in the alphabet gets the symbol of `unknown`.
  void index_letters(std::optional<char> unknown);
  void set(std::size_t query, std::size_t target, int score);

  std::array<std::array<std::int8_t, kMaxSymbols + 1>, kMaxSymbols + 1> scores_{};
  std::string letters_;
  std::array<Symbol, 256> symbols_{};  ///< the symbol for each character
  Gaps gaps_;
  bool is_dna_ = false;
  int highest_ = 0;
  int lowest_ = 0;
};

}  // namespace weft::sw
