#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "align/stages/items.hpp"

namespace gpualign {

/// From the first base of `from` to that of `to`, as they were sequenced: SAM's TLEN.
inline Position template_length(const Placement& from, const Placement& to) {
  const auto five_prime = [](const Placement& p) { return p.reverse ? p.span.end : p.span.begin; };
  return five_prime(to) - five_prime(from);
}

/// The length of the fragment, if the mates face each other on one contig.
inline std::optional<Position> insert_between(const Placement& a, const Placement& b) {
  if (a.contig != b.contig || a.reverse == b.reverse) return std::nullopt;
  const Position length = a.reverse ? template_length(b, a) : template_length(a, b);
  return length > 0 ? std::optional(length) : std::nullopt;
}

/// The lengths of a library's fragments. Until it is estimated, all up to 1000 are alike.
struct InsertSize {
  /// Longer inserts are never taken for the library's own.
  static constexpr Position kLongestSample = 10'000;

  std::size_t samples = 0;
  double mean = 0;
  double deviation = 0;
  Position shortest = 0;    ///< that is worth a search; a shorter pair is still proper
  Position longest = 1000;  ///< of a proper pair

  /// Ignores outliers. Too few lengths give the default.
  static InsertSize estimate(std::vector<Position> lengths);

  /// As bwa's `-I` gives it: MEAN[,DEVIATION[,LONGEST[,SHORTEST]]]. Throws at a mistake.
  static InsertSize parse(const std::string& text);

  bool is_proper(const Placement& a, const Placement& b) const {
    const std::optional<Position> length = insert_between(a, b);
    return length && *length <= longest;
  }

  /// How much less likely this length is than the mean, in Phred units.
  double surprise(Position length) const;
};

}  // namespace gpualign
