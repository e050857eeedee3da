#include "align/input/mate_names.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "align/input/record_reader.hpp"

namespace gpualign {
namespace {

/// The name suffixes that mark two mates. If a sequencing run's second read is a barcode, the mate
/// is its third read.
constexpr auto kMateSuffixes =
    std::to_array<std::pair<std::string_view, std::string_view>>({{"1", "2"},
                                                                  {"1", "3"},
                                                                  {"R1", "R2"},
                                                                  {"R1", "R3"},
                                                                  {"f", "r"},
                                                                  {"F", "R"},
                                                                  {"fwd", "rev"},
                                                                  {"forward", "reverse"}});

/// SRR1.7.2 has the stem SRR1.7, the separator '.' and the suffix 2.
struct SplitName {
  std::string_view stem;
  char separator = '\0';
  std::string_view suffix;

  explicit SplitName(std::string_view name) : stem(name) {
    const std::size_t at = name.find_last_of("/._");
    if (at == std::string_view::npos) return;
    stem = name.substr(0, at);
    separator = name[at];
    suffix = name.substr(at + 1);
  }

  bool has_stem_of(const SplitName& other) const {
    return separator != '\0' && separator == other.separator && stem == other.stem;
  }
};

bool is_digits(std::string_view text) {
  return !text.empty() && text.find_first_not_of("0123456789") == std::string_view::npos;
}

/// Whether the text is a run accession of the Sequence Read Archive, such as SRR1, ERR1 or DRR1.
/// The number after an accession identifies a spot (a read or a pair), and never a mate.
bool is_run_accession(std::string_view text) {
  return text.size() > 3 && text.substr(1, 2) == "RR" && is_digits(text.substr(3));
}

std::optional<std::string_view> stem_of_mates(const SplitName& first, const SplitName& second) {
  if (!first.has_stem_of(second) || (first.separator != '/' && is_run_accession(first.stem)))
    return std::nullopt;
  // After a slash or a spot number, a digit says which of the spot's reads this is. Barcodes count
  // as reads too, so any two digits may mark mates.
  const bool numbers_reads = first.separator == '/' || is_run_accession(SplitName(first.stem).stem);
  const auto is_digit = [](std::string_view text) { return text.size() == 1 && is_digits(text); };
  if ((numbers_reads && is_digit(first.suffix) && is_digit(second.suffix)) ||
      std::ranges::count(kMateSuffixes, std::pair(first.suffix, second.suffix)) > 0 ||
      std::ranges::count(kMateSuffixes, std::pair(second.suffix, first.suffix)) > 0) {
    return first.stem;
  }
  return std::nullopt;
}

}  // namespace

std::string_view read_name(std::string_view title) {
  std::string_view name = first_word(title);
  if (name.ends_with("/1") || name.ends_with("/2")) name.remove_suffix(2);
  return name;
}

std::optional<std::string_view> pair_name(std::string_view first, std::string_view second) {
  const std::string_view name = read_name(first);
  if (name == read_name(second)) return name;
  return stem_of_mates(SplitName(first_word(first)), SplitName(first_word(second)));
}

bool are_of_one_series(std::string_view first, std::string_view second) {
  return SplitName(first_word(first)).has_stem_of(SplitName(first_word(second)));
}

}  // namespace gpualign
