#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "align/batch/context.hpp"
#include "align/output/text_buffer.hpp"

namespace gpualign {

/// A run of a CIGAR in BAM has 28 bits for its length, and htslib reads no longer one from SAM.
inline constexpr std::size_t kLongestCigarRun = (std::size_t{1} << 28) - 1;

/// The most bytes that `put_run` adds to a CIGAR by splitting runs: a read and a contig each have
/// room for eight of the longest, of ten bytes.
inline constexpr std::size_t kRoomForSplitRuns = 2 * 8 * 10;

/// Writes a run of a CIGAR: nothing if it is empty, and several runs if it is too long for one.
inline void put_run(TextCursor& out, std::size_t length, char operation) {
  for (; length > kLongestCigarRun; length -= kLongestCigarRun)
    out << kLongestCigarRun << operation;
  if (length > 0) out << length << operation;
}

/// A placement's bases against the reference's, letter by letter. It keeps its memory.
class Comparison {
 public:
  struct Run {
    char operation;  ///< one of = X I D
    std::size_t length;
  };

  explicit Comparison(const Context& context) : context_(context) {}

  /// The bases that the placement aligns, on its strand. They hold until the next call.
  std::string_view aligned_bases(const Placement& placement);

  /// As `samtools calmd` has it, equal letters match unless they are N.
  const std::vector<Run>& compare(const Placement& placement);

  /// The CIGAR without its clips, with = and X if the options ask for them.
  void put_operations(TextCursor& out, const Placement& placement);

  /// Of the last that was compared.
  std::size_t matches() const { return matches_; }
  std::size_t edits() const { return columns_ - matches_; }

  /// The columns of the last comparison that have a letter other than A, C, G and T.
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
