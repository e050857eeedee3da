// Reads in memory. A fragment is a single read or a pair, and a title is the header line of a FASTA
// or FASTQ record: a name and an optional comment.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace gpualign {

/// One read, in the memory of its batch. `kReadPadding` bytes past the end of `bases` and of
/// `qualities` are readable; what they hold is unspecified.
struct Read {
  std::string_view name;       ///< Without a comment. See `Naming`.
  std::string_view bases;      ///< Upper-case IUPAC codes, with T for U.
  std::string_view qualities;  ///< Empty for FASTA.
  std::string_view comment;    ///< Empty unless `ReadOptions::comments` is set.

  /// Whether this is a placeholder, with no name and no bases. In interleaved input, a single read
  /// gets a placeholder as its mate.
  bool is_absent() const { return name.empty() && bases.empty(); }
};

/// A view of reads whose memory belongs to another object, such as a ReadBatch.
struct Reads {
  std::span<const Read> all;  ///< Mates are interleaved: 2k and 2k + 1.
  std::string_view bases;     ///< The bases of all the reads, end to end.
  bool paired = false;
  std::uint64_t first_fragment = 0;  ///< the number of reads, or pairs, in the input before these
  std::uint32_t stride = 1;  ///< the step between input numbers of consecutive fragments here

  std::uint64_t number_of(std::size_t fragment) const { return first_fragment + fragment * stride; }
  std::size_t fragments() const { return paired ? all.size() / 2 : all.size(); }

  /// Removes the first `count` fragments, or all if there are fewer, and returns them.
  Reads take(std::size_t count);
};

/// Selected fragments of one or more `Reads`, with their bases copied end to end. Names,
/// qualities and comments are not copied, so their memory must outlive any use of the reads.
class GatheredReads {
 public:
  /// Fragments must be added in the order of the input.
  void add(const Reads& from, std::size_t fragment);

  /// Call it once, after the last `add`. `stride` is the step between the fragments' numbers.
  Reads view(std::uint32_t stride = 1);

 private:
  std::vector<Read> reads_;
  std::string bases_;
  bool paired_ = false;
  std::uint64_t first_fragment_ = 0;
};

}  // namespace gpualign
