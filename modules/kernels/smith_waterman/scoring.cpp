#include <weft/core/text.hpp>
#include <weft/kernels/smith_waterman/scoring.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <sstream>
#include <utility>

#include <weft/core/error.hpp>

namespace weft::sw {
namespace {

constexpr int kByteLimit = 127;
constexpr Symbol kUnknown = 0xFF;
constexpr GapCosts kUnitGaps{0, 1};

constexpr auto kMatrices = std::to_array<std::pair<std::string_view, std::string_view>>({
#include "matrices.inc"
});

/// Returns the text in upper case, without a byte-order mark or comments.
std::string tidied(std::string_view text) {
  std::string result;
  bool in_comment = false;
  for (const unsigned char byte : without_byte_order_mark(text)) {
    const bool line_end = byte == '\n' || byte == '\r';
    in_comment = !line_end && (in_comment || byte == '#');
    if (!in_comment) result += line_end ? '\n' : static_cast<char>(std::toupper(byte));
  }
  return result;
}

void check_costs(GapCosts gaps) {
  if (gaps.open < 0 || gaps.extend < 0 || gaps.open > kByteLimit - gaps.extend) {
    throw Error("gap open {} and extend {} must not be negative, nor add up to more than {}",
                gaps.open, gaps.extend, kByteLimit);
  }
}

}  // namespace

Scoring::Scoring(std::string letters, GapCosts gaps) : letters_(std::move(letters)), gaps_(gaps) {
  if (letters_.empty() || letters_.size() > kMaxSymbols) {
    throw Error("an alphabet has 1 to {} letters, not {}", kMaxSymbols, letters_.size());
  }
  for (const char letter : letters_) {
    if (std::ranges::count(letters_, letter) > 1) throw Error("the alphabet has {} twice", letter);
  }
  check_costs(gaps);
}

Scoring Scoring::with_gaps(Gaps gaps) const {
  check_costs(gaps.deletion);
  check_costs(gaps.insertion);
  Scoring copy = *this;
  copy.gaps_ = gaps;
  return copy;
}

void Scoring::index_letters(std::optional<char> unknown) {
  for (int byte = 0; byte < std::ssize(symbols_); ++byte) {
    const auto letter = static_cast<char>(std::toupper(byte));
    std::size_t symbol = letters_.find(is_dna_ && letter == 'U' ? 'T' : letter);
    if (symbol == std::string::npos && unknown && std::isalpha(byte) != 0)
      symbol = letters_.find(*unknown);
    symbols_[byte] = symbol == std::string::npos ? kUnknown : static_cast<Symbol>(symbol);
  }
}

void Scoring::set(std::size_t query, std::size_t target, int score) {
  if (score < -kByteLimit || score > kByteLimit) {
    throw Error("the score {0} is not between -{1} and {1}", score, kByteLimit);
  }
  scores_[query][target] = static_cast<std::int8_t>(score);
  highest_ = std::max(highest_, score);
  lowest_ = std::min(lowest_, score);
}

Scoring Scoring::dna(int match, int mismatch, GapCosts gaps, int ambiguous) {
  if (match < 0 || mismatch < 0 || ambiguous < 0) {
    throw Error("the score of a match, and a penalty, must not be negative");
  }
  Scoring scoring("ACGTN", gaps);
  scoring.is_dna_ = true;
  scoring.index_letters('N');
  for (Symbol query = 0; query <= kAmbiguousBase; ++query) {
    for (Symbol target = 0; target <= kAmbiguousBase; ++target) {
      const int known = query == target ? match : -mismatch;
      scoring.set(query, target, std::max(query, target) == kAmbiguousBase ? -ambiguous : known);
    }
  }
  return scoring;
}

Scoring Scoring::edit_distance(std::string_view letters) {
  std::string upper_case(letters);
  for (char& letter : upper_case)
    letter = static_cast<char>(std::toupper(static_cast<unsigned char>(letter)));
  Scoring scoring(upper_case, kUnitGaps);
  scoring.index_letters(std::nullopt);
  for (Symbol query = 0; query < scoring.symbols(); ++query) {
    for (Symbol target = 0; target < scoring.symbols(); ++target)
      scoring.set(query, target, query == target ? 0 : -1);
  }
  return scoring;
}

bool Scoring::counts_edits() const {
  if (gaps_ != kUnitGaps || highest_ != 0 || lowest_ != -1) return false;
  for (Symbol query = 0; query < symbols(); ++query) {
    for (Symbol target = 0; target < symbols(); ++target) {
      const bool is_last = query == target && query + 1 == symbols();
      if (!is_last && (scores_[query][target] == 0) != (query == target)) return false;
    }
  }
  return true;
}

Scoring Scoring::protein(std::string_view matrix, GapCosts gaps) {
  std::vector<std::string_view> names;
  for (const auto& [name, text] : kMatrices) {
    if (name == matrix) return from_matrix(text, gaps);
    names.push_back(name);
  }
  throw Error("there is no matrix '{}'; there are {}", matrix, fmt::join(names, ", "));
}

Scoring Scoring::from_matrix(std::string_view text, GapCosts gaps) {
  std::istringstream input{tidied(text)};
  std::string heading;
  std::getline(input >> std::ws, heading);
  std::erase_if(heading, [](unsigned char c) { return std::isspace(c) != 0; });
  Scoring scoring(heading, gaps);
  scoring.index_letters('X');
  for (std::size_t query = 0; query < heading.size(); ++query) {
    char letter = 0;
    if (!(input >> letter) || letter != heading[query]) {
      throw Error("row {} of the matrix must start with {}", query + 1, heading[query]);
    }
    for (std::size_t target = 0; target < heading.size(); ++target) {
      int score = 0;
      if (!(input >> score)) throw Error("row {} of the matrix lacks a whole number", letter);
      scoring.set(query, target, score);
    }
  }
  if (char extra = 0; input >> extra) throw Error("the matrix goes on after its last row");
  return scoring;
}

std::vector<Symbol> Scoring::encode(std::string_view text) const {
  std::vector<Symbol> sequence(text.size());
  std::ranges::transform(text, sequence.begin(), [&](unsigned char byte) {
    if (symbols_[byte] == kUnknown) throw Error("byte {:#04x} is not in the alphabet", byte);
    return symbols_[byte];
  });
  return sequence;
}

}  // namespace weft::sw
