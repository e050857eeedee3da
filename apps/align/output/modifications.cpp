#include "align/output/modifications.hpp"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cstddef>
#include <cstdint>
#include <optional>

#include "align/input/tag_kinds.hpp"

namespace gpualign {
namespace {

/// Removes the first character of the text if it is one of `choices`, and returns it.
std::optional<char> take_one_of(std::string_view choices, std::string_view& text) {
  if (text.empty() || choices.find(text.front()) == std::string_view::npos) return std::nullopt;
  const char first = text.front();
  text.remove_prefix(1);
  return first;
}

std::optional<std::uint32_t> take_number(std::string_view& text) {
  std::uint32_t number = 0;
  const auto [end, fault] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (fault != std::errc{}) return std::nullopt;
  text.remove_prefix(end - text.data());
  return number;
}

/// Returns how many modifications the codes name: one for each letter, or one for a ChEBI number.
std::size_t take_codes(std::string_view& text) {
  if (take_number(text)) return 1;
  const auto is_letter = [](char byte) { return std::isalpha(byte) != 0; };
  const std::size_t letters = std::ranges::find_if_not(text, is_letter) - text.begin();
  text.remove_prefix(letters);
  return letters;
}

/// Counts a base in the read. In MM, N means any base. U counts as T, to which the input's U was
/// converted.
std::size_t occurrences_of(char base, std::string_view bases) {
  return base == 'N' ? bases.size() : std::ranges::count(bases, base == 'U' ? 'T' : base);
}

/// The number of probabilities that an MM value needs, or nullopt if it is not valid for the bases.
/// The value is a series of lists such as "C+mh?,5,0;". Each number is a count of Cs to skip before
/// the next C with a call, and each call here has two probabilities, for m and for h.
std::optional<std::size_t> probabilities_needed(std::string_view lists, std::string_view bases) {
  std::size_t probabilities = 0;
  while (!lists.empty()) {
    const std::optional<char> base = take_one_of("ACGTUN", lists);
    if (!base || !take_one_of("+-", lists)) return std::nullopt;
    const std::size_t codes = take_codes(lists);
    take_one_of(".?", lists);
    std::size_t passed = 0;
    for (; take_one_of(",", lists); probabilities += codes) {
      const std::optional<std::uint32_t> skipped = take_number(lists);
      if (!skipped) return std::nullopt;
      passed += std::size_t{*skipped} + 1;
    }
    if (codes == 0 || !take_one_of(";", lists) || passed > occurrences_of(*base, bases))
      return std::nullopt;
  }
  return probabilities;
}

/// `calls` is the MM tag and `probabilities` the ML tag, each empty if the read lacks it. MM is
/// valid without ML. ML without MM is accepted too, since it says nothing about any base.
bool calls_fit(std::string_view calls, std::string_view probabilities, std::string_view bases) {
  if (calls.empty()) return true;
  if (!calls.substr(2).starts_with(":Z:")) return false;
  const auto needed = probabilities_needed(calls.substr(kTagPrefixBytes), bases);
  if (!needed || probabilities.empty()) return needed.has_value();
  return probabilities.substr(2).starts_with(":B:C") &&
         *needed == static_cast<std::size_t>(std::ranges::count(probabilities, ','));
}

bool length_fits(std::string_view tag, std::string_view bases) {
  if (tag.empty()) return true;
  std::string_view value = tag.substr(kTagPrefixBytes);
  take_one_of("+", value);
  return tag.starts_with("MN:i:") && take_number(value) == bases.size();
}

}  // namespace

bool modifications_fit(std::span<const std::string_view> tags, std::string_view bases) {
  // As in htslib, a tag under its draft name serves where the standard one is absent.
  const auto find = [&](std::string_view name, std::string_view otherwise = {}) {
    const auto found =
        std::ranges::find_if(tags, [&](std::string_view tag) { return tag.starts_with(name); });
    return found == tags.end() ? otherwise : *found;
  };
  return length_fits(find("MN"), bases) &&
         calls_fit(find("MM", find("Mm")), find("ML", find("Ml")), bases);
}

}  // namespace gpualign
