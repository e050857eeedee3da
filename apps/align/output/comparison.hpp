#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "align/batch/context.hpp"
#include "align/output/text_buffer.hpp"

namespace gpualign {

/// The maximum length of one CIGAR operation (a run). BAM has 28 bits for it, and htslib accepts no
/// longer one from SAM.
inline constexpr std::size_t kLongestCigarRun = (std::size_t{1} << 28) - 1;

/// The maximum number of bytes that `put_run` adds to a CIGAR by splitting runs. A read and a
/// contig are each at most eight maximal runs long, and such a run takes ten bytes.
inline constexpr std::size_t kRoomForSplitRuns = 2 * 8 * 10;

/// Writes a run of a CIGAR: nothing if it is empty, and several runs if it is too long for one.
inline void put_run(TextCursor& out, std::size_t length, char operation) {
  for (; length > kLongestCigarRun; length -= kLongestCigarRun)
    out << kLongestCigarRun << operation;
  if (length > 0) out << length << operation;
}

/// Compares the aligned bases of a placement (one alignment of a read) with the reference, letter
/// by letter. It reuses its buffers between calls.
class Comparison {
 public:
  struct Run {
    char operation;  ///< one of = X I D
    std::size_t length;
  };

  explicit Comparison(const Context& context) : context_(context) {}

  /// The bases that the placement aligns, on its strand. They are valid until the next call.
  std::string_view aligned_bases(const Placement& placement);

  /// Returns the placement's CIGAR without clips, with = and X in place of M. As in `samtools
  /// calmd`, equal letters match unless they are N.
  const std::vector<Run>& compare(const Placement& placement);

  /// Writes the CIGAR without its clips, with = and X if the options ask for them.
  void put_operations(TextCursor& out, const Placement& placement);

  /// The numbers of matching columns, and of all other columns, in the last call of `compare`.
  std::size_t matches() const { return matches_; }
  std::size_t edits() const { return columns_ - matches_; }

  /// Counts the columns of the last comparison that have a letter other than A, C, G and T.
  struct Ambiguous {
    std::size_t columns = 0;
    std::size_t matches = 0;  ///< those of them that count as matches, such as R against R
  };
  Ambiguous ambiguous() const;

 private:
  void add(char operation, std::size_t length);

  const Context& context_;
  std::string other_strand_;
  std::string_view bases_;
  std::string reference_;
  std::vector<Run> runs_;
  std::size_t matches_ = 0;
  std::size_t columns_ = 0;
};

}  // namespace gpualign
