// The reference's contigs and bases, in one coordinate system.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <unordered_set>
#include <vector>

#include <weft/core/portable_ranges.hpp>
#include <weft/kernels/smith_waterman/scoring.hpp>

#include "align/index/packed_bases.hpp"

namespace gpualign {

/// The half-open interval [begin, end).
struct Interval {
  Position begin = 0;
  Position end = 0;

  constexpr Position length() const { return end - begin; }
  constexpr bool contains(Interval other) const { return begin <= other.begin && other.end <= end; }
  constexpr bool overlaps(Interval other) const { return begin < other.end && other.begin < end; }
  constexpr Interval within(Interval other) const {
    const Position from = std::clamp(begin, other.begin, other.end);
    return {from, std::clamp(end, from, other.end)};
  }
  constexpr auto operator<=>(const Interval&) const = default;
};

using ContigIndex = std::uint32_t;

struct Contig {
  std::string name;
  Interval span;
  bool alt = false;           ///< an ALT contig: another haplotype of part of the primary assembly
  std::string description{};  ///< the rest of its FASTA title, with no control characters
};

/// A run of one repeated letter that is not A, C, G or T.
struct AmbiguousRun {
  Interval span;
  char letter;
};

/// Appends the runs of `letters`, which start at position `begin`.
void add_ambiguous_runs(std::string_view letters, Position begin, std::vector<AmbiguousRun>& runs);

/// Returns the elements of `sorted` whose `span` overlaps `interval`. The spans must not overlap
/// each other.
template <class T>
WEFT_PORTABLE std::span<const T> overlapping(std::span<const T> sorted, Interval interval) {
  const auto first = weft::ranges::partition_point(
      sorted, [&](const T& each) { return each.span.end <= interval.begin; });
  return {first, std::find_if(first, sorted.end(),
                              [&](const T& each) { return each.span.begin >= interval.end; })};
}

/// Packed bases, with the runs of them that were ambiguous letters.
struct PackedText : PackedView {
  std::span<const AmbiguousRun> ambiguous;

  WEFT_PORTABLE bool is_unambiguous(Interval interval) const {
    return overlapping(ambiguous, interval).empty();
  }

  /// Fills `text` with the symbols for weft::sw from `begin` on.
  WEFT_GPU_NOINLINE WEFT_PORTABLE void symbols(Position begin,
                                               std::span<weft::sw::Symbol> text) const {
    unpack<0, 1, 2, 3>(begin, text);
    const Interval all{begin, begin + std::ssize(text)};
    for (const AmbiguousRun& run : overlapping(ambiguous, all)) {
      const Interval part = run.span.within(all);
      for (weft::sw::Symbol& symbol : text.subspan(part.begin - begin, part.length()))
        symbol = weft::sw::Scoring::kAmbiguousBase;
    }
  }
};

/// A Reference without its names, in the memory of either device.
struct ReferenceView : PackedText {
  std::span<const Interval> contigs;
  std::span<const std::uint8_t> alts;  ///< for each contig, 1 if it is ALT; empty if none is

  constexpr bool has_alts() const { return !alts.empty(); }
  constexpr bool is_alt(ContigIndex contig) const { return has_alts() && alts[contig] != 0; }

  // For these three, `position` must lie in a contig.
  WEFT_PORTABLE ContigIndex contig_at(Position position) const {
    return static_cast<ContigIndex>(
        weft::ranges::upper_bound(contigs, position, {}, &Interval::end) - contigs.begin());
  }
  WEFT_PORTABLE Interval contig_around(Position position) const {
    return contigs[contig_at(position)];
  }
  WEFT_PORTABLE bool is_alt_at(Position position) const {
    return has_alts() && is_alt(contig_at(position));
  }
};

/// A text for each contig, such as its name, in the memory of either device.
struct ContigTexts {
  std::span<const char> letters;        ///< all texts, end to end
  std::span<const std::size_t> starts;  ///< where each text starts, and the last ends

  constexpr std::string_view operator[](ContigIndex contig) const {
    return {letters.data() + starts[contig], starts[contig + 1] - starts[contig]};
  }
};

/// All contigs, concatenated into one array of packed bases, which is called the axis. A reference
/// Position is an index into the axis. Ambiguous letters are listed separately.
class Reference {
 public:
  /// Bases of filler before each contig. They keep a read that bridges two contigs from looking
  /// like one alignment.
  static constexpr Position kSpacer = 64;

  Reference() = default;

  /// Rebuilds a reference from its saved parts. There must be at least one contig.
  Reference(std::vector<Contig> contigs, std::span<const std::uint8_t> packed,
            std::vector<AmbiguousRun> ambiguous);

  /// `letters` are upper-case IUPAC codes.
  void add(std::string name, std::string_view letters, std::string description = {});

  /// Marks the contigs with these names as ALT contigs, and unmarks all others.
  void set_alts(const std::unordered_set<std::string>& names);
  bool has_alts() const { return !alts_.empty(); }

  ReferenceView view() const { return {{bases_.view(), ambiguous_}, spans_, alts_}; }
  ContigTexts names() const { return {names_.letters, names_.starts}; }
  ContigTexts descriptions() const { return {descriptions_.letters, descriptions_.starts}; }

  std::span<const Contig> contigs() const { return contigs_; }
  const PackedBases& bases() const { return bases_; }
  std::span<const AmbiguousRun> ambiguous() const { return ambiguous_; }
  std::uint64_t total_length() const { return bases_.size() - kSpacer * contigs_.size(); }

  /// The longest intervals of contigs that hold only A, C, G and T, in order.
  std::vector<Interval> unambiguous_stretches() const;

  /// Fills `text` with a contig's IUPAC letters from `begin` on.
  void letters(Position begin, std::span<char> text) const;

 private:
  struct Texts {
    std::vector<char> letters;
    std::vector<std::size_t> starts{0};

    void add(std::string_view text);
  };

  void list_alts();

  std::vector<Contig> contigs_;
  std::vector<Interval> spans_;
  PackedBases bases_;
  std::vector<AmbiguousRun> ambiguous_;
  std::vector<std::uint8_t> alts_;
  Texts names_;
  Texts descriptions_;
};

}  // namespace gpualign
