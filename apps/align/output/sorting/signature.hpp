// Reads are duplicates if they come from one molecule. That is judged as `samtools markdup` does,
// by where the reads would start if nothing were clipped:
//
//   - Pairs are duplicates if their outer ends and their orientation are the same. The pair with
//   the
//     highest sum of base qualities is kept, and in a tie the one with the first name.
//   - A read with no mapped mate is a duplicate of any read that starts at its place on its strand.
//     If there is no paired read there, the best one is kept, and in a tie the first in the file.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "align/output/bam_record.hpp"

namespace gpualign {

/// What duplicates are recognised by. Only signatures of one library at one place are compared.
struct Signature {
  struct Place {
    std::int64_t position;
    std::int32_t contig;
    std::uint32_t library;

    auto operator<=>(const Place&) const = default;
  };

  enum class Kind : std::uint8_t {
    pair,
    start_of_a_pair,  ///< It only marks where a paired read starts, and is never a duplicate
                      ///< itself.
    single,
  };

  Place place;
  std::int64_t mate_position = 0;
  std::int32_t mate_contig = 0;
  Kind kind;
  std::uint8_t layout = 0;  ///< the orientation of a pair, and which side of it this read is on
  bool reverse;
  bool is_at_start;  ///< `place` is that of the read's first sequenced base
  std::int64_t score = 0;
  std::int64_t aligned_position = 0;
  std::uint64_t record = 0;  ///< its number
};

/// The signature of a read that has no mapped mate.
Signature signature_of(const BamRecord& read, std::uint32_t library);

/// The signature of one read of a mapped pair. If the two are on one strand, it may not be at the
/// read's start.
Signature signature_of(const BamRecord& read, const BamRecord& mate, std::uint32_t library);

/// Where a read's cluster lies on the flow cell.
struct ClusterPlace {
  std::string_view tile;  ///< the name up to the coordinates
  std::int64_t x;
  std::int64_t y;

  /// Returns nullopt unless the name is in one of Illumina's forms.
  static std::optional<ClusterPlace> in(std::string_view name);

  auto operator<=>(const ClusterPlace&) const = default;
};

}  // namespace gpualign
