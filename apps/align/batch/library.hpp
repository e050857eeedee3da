// Models a sequencing library: the relative orientation of its mates, and their insert sizes.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "align/batch/items.hpp"
#include "align/batch/phred.hpp"

namespace gpualign {

/// The reference position of the alignment's 5' end.
constexpr Position five_prime_end(const Placement& placement) {
  return placement.reverse ? placement.span.end : placement.span.begin;
}

/// SAM's TLEN.
constexpr Position template_length(const Placement& from, const Placement& to) {
  return five_prime_end(to) - five_prime_end(from);
}

enum class Orientation : std::uint8_t {
  inward,        ///< FR, as in paired-end libraries
  outward,       ///< RF, as in mate-pair libraries
  second_ahead,  ///< FF: both on one strand, and the first mate points at the second
  first_ahead,   ///< RR: both on one strand, and the second mate points at the first
};

constexpr const char* name_of(Orientation orientation) {
  return std::array{"FR", "RF", "FF", "RR"}[static_cast<std::size_t>(orientation)];
}

/// The orientation of a pair, and the distance between the 5' ends of its mates.
struct Insert {
  Orientation orientation;
  Position length;

  /// Returns nullopt if the mates are on different contigs, or their 5' ends coincide. The mates
  /// may be given in either order.
  static constexpr std::optional<Insert> between(const Placement& a, const Placement& b) {
    using enum Orientation;
    if (a.contig != b.contig) return std::nullopt;
    const Position ahead = a.reverse ? template_length(b, a) : template_length(a, b);
    if (ahead == 0) return std::nullopt;
    const Position length = ahead > 0 ? ahead : -ahead;
    if (a.reverse != b.reverse) return Insert{ahead > 0 ? inward : outward, length};
    return Insert{(ahead > 0) == (a.read < b.read) ? second_ahead : first_ahead, length};
  }
};

/// One peak in the distribution of a library's inserts.
struct InsertMode {
  Orientation orientation = Orientation::inward;
  std::int32_t samples = 0;  ///< the number of pairs that it was learned from
  Position mean = 0;
  Position deviation = 0;  ///< if it is 0, all its lengths are equally likely
  Position shortest = 0;   ///< the minimum insert at which mate rescue searches
  Position longest = 1000;
  Position shortest_proper = 0;
  Phred weight = 0;  ///< its number of pairs divided by the main mode's
};

/// The insert size distribution of a library, as a list of modes. In the default library, mates
/// face each other and lie up to 1,000 bases apart.
struct Library {
  static constexpr std::size_t kMaxModes = 8;

  std::array<InsertMode, kMaxModes> all_modes{};
  std::size_t mode_count = 1;

  /// Parses the argument of bwa's `-I`: MEAN[,SD[,MAX[,MIN]]]. Throws if it is invalid.
  static Library parse(const std::string& text);

  /// The main mode, which has the most pairs, is first.
  constexpr std::span<const InsertMode> modes() const {
    return std::span(all_modes).first(mode_count);
  }

  /// The likelihood of the insert between two mates, relative to the likeliest insert. Returns
  /// kImpossible unless they are a proper pair.
  constexpr Phred weight_of(const Placement& a, const Placement& b) const {
    const std::optional<Insert> insert = Insert::between(a, b);
    return insert ? weight_of(*insert) : kImpossible;
  }

  constexpr Phred weight_of(Insert insert) const {
    constexpr Position kPerSquaredDeviation = 556;  // 10 log10(e) / 2, in units of 1/kPhred
    constexpr Position kMaxPenalty = 30 * kPhred;   // real libraries have long tails
    Phred best = kImpossible;
    for (const InsertMode& mode : modes()) {
      if (insert.orientation != mode.orientation || insert.length < mode.shortest_proper ||
          insert.length > mode.longest) {
        continue;
      }
      const Position off = insert.length - mode.mean;
      const Position penalty = mode.deviation == 0 ? 0
                                                   : kPerSquaredDeviation * off * off /
                                                         (mode.deviation * mode.deviation);
      best = std::max(best, mode.weight - static_cast<Phred>(std::min(penalty, +kMaxPenalty)));
    }
    return best;
  }

  constexpr bool is_proper(const Placement& a, const Placement& b) const {
    return weight_of(a, b) != kImpossible;
  }
};

/// The library of an input's fragments from `first_fragment` up to the next block.
struct LibraryBlock {
  std::uint64_t first_fragment = 0;
  Library library;
};

constexpr const Library& library_at(std::span<const LibraryBlock> blocks, std::uint64_t fragment) {
  const auto starts_later = [&](std::size_t i) { return blocks[i].first_fragment > fragment; };
  return blocks[weft::first_where(std::size_t{1}, blocks.size(), starts_later) - 1].library;
}

/// The libraries of consecutive blocks of an input's fragments.
class Libraries {
 public:
  Libraries() = default;
  explicit Libraries(const Library& for_all) : blocks_{{0, for_all}} {}

  /// Makes `library` apply from `first_fragment` on. Calls must be in order of `first_fragment`.
  void add(std::uint64_t first_fragment, const Library& library) {
    blocks_.push_back({first_fragment, library});
  }

  std::span<const LibraryBlock> blocks() const { return blocks_; }
  const Library& at(std::uint64_t fragment) const { return library_at(blocks_, fragment); }

 private:
  std::vector<LibraryBlock> blocks_ = std::vector<LibraryBlock>(1);
};

}  // namespace gpualign
