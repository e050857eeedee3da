// The reference's contigs and bases, in one coordinate system.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <unordered_set>
#include <vector>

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
  bool alt = false;  ///< an ALT contig: another haplotype of part of the primary assembly
};

/// A run of one repeated letter that is not A, C, G or T.
struct AmbiguousRun {
  Interval span;
  char letter;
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
  void add(std::string name, std::string_view letters);

  /// Marks the contigs with these names as ALT contigs, and unmarks all others.
  void set_alts(const std::unordered_set<std::string>& names);
  bool is_alt(ContigIndex contig) const { return contigs_[contig].alt; }
  bool has_alts() const { return has_alts_; }

  std::span<const Contig> contigs() const { return contigs_; }
  std::span<const Interval> spans() const { return spans_; }  ///< of the contigs
  const PackedBases& bases() const { return bases_; }
  std::span<const AmbiguousRun> ambiguous() const { return ambiguous_; }
  std::uint64_t total_length() const { return bases_.size() - kSpacer * contigs_.size(); }

  /// `position` must lie in a contig.
  ContigIndex contig_at(Position position) const;

  bool is_unambiguous(Interval interval) const { return ambiguous_in(interval).empty(); }

  /// The longest intervals of contigs that hold only A, C, G and T, in order.
  std::vector<Interval> unambiguous_stretches() const;

  /// These fill `text` with a contig's bases from `begin` on, including ambiguous ones: as IUPAC
  /// letters, or as symbols for weft::sw.
  void letters(Position begin, std::span<char> text) const;
  void symbols(Position begin, std::span<weft::sw::Symbol> text) const;

 private:
  void note_ambiguous(std::string_view letters, Position begin);
  std::span<const AmbiguousRun> ambiguous_in(Interval interval) const;

  std::vector<Contig> contigs_;
  std::vector<Interval> spans_;
  PackedBases bases_;
  std::vector<AmbiguousRun> ambiguous_;
  bool has_alts_ = false;
};

}  // namespace gpualign
