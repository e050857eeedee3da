#include <weft_designs/language/text.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <span>

namespace weft::designs {
namespace {

constexpr std::size_t kQuotedCharacters = 100;
constexpr std::size_t kWordsInHint = 12;

/// The edit distance: insertions, deletions, substitutions and swaps of neighbours. It ignores
/// case.
std::size_t edits(std::string_view from, std::string_view to) {
  const auto same = [&](std::size_t i, std::size_t j) {
    return std::tolower(static_cast<unsigned char>(from[i - 1])) ==
           std::tolower(static_cast<unsigned char>(to[j - 1]));
  };
  std::vector table(from.size() + 1, std::vector<std::size_t>(to.size() + 1));
  for (std::size_t i = 0; i <= from.size(); ++i) {
    for (std::size_t j = 0; j <= to.size(); ++j) {
      std::size_t& best = table[i][j] = std::max(i, j);
      if (i == 0 || j == 0) continue;
      best = std::min(
          {table[i - 1][j] + 1, table[i][j - 1] + 1, table[i - 1][j - 1] + (same(i, j) ? 0 : 1)});
      if (i > 1 && j > 1 && same(i, j - 1) && same(i - 1, j)) {
        best = std::min(best, table[i - 2][j - 2] + 1);
      }
    }
  }
  return table.back().back();
}

}  // namespace

std::string printable(std::string_view text) {
  std::string result(text);
  std::ranges::replace_if(result, [](unsigned char byte) { return std::iscntrl(byte) != 0; }, '?');
  return result;
}

std::string quote(std::string_view text) {
  return fmt::format("'{:.{}}{}'", printable(text), kQuotedCharacters,
                     text.size() > kQuotedCharacters ? "..." : "");
}

std::string nearest(std::string_view word, const std::vector<std::string>& valid) {
  if (word.size() > kQuotedCharacters) return {};
  std::string best;
  std::size_t min_edits = std::max<std::size_t>(word.size() / 3, 1) + 1;
  for (const std::string& candidate : valid) {
    if (const std::size_t needed = edits(word, candidate); needed < min_edits) {
      best = candidate;
      min_edits = needed;
    }
  }
  if (!best.empty()) return best;
  // The word may be an abbreviation, or may lack a prefix such as its module's name.
  const auto whole = std::ranges::find_if(valid, [&](std::string_view candidate) {
    return word.size() >= 3 && (candidate.starts_with(word) || candidate.ends_with(word));
  });
  return whole == valid.end() ? std::string() : *whole;
}

std::string suggest(std::string_view word, const std::vector<std::string>& valid) {
  if (valid.empty()) return {};
  if (const std::string near = nearest(word, valid); !near.empty()) {
    return fmt::format("did you mean {}?", quote(near));
  }
  const auto shown = std::span(valid).first(std::min(valid.size(), kWordsInHint));
  return printable(fmt::format("it can be {}{}", fmt::join(shown, ", "),
                               shown.size() < valid.size() ? ", ..." : ""));
}

}  // namespace weft::designs
