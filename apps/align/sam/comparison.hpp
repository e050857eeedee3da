#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "align/sam/text_buffer.hpp"
#include "align/stages/context.hpp"

namespace gpualign {

/// A placement's bases against the reference's, letter by letter. It keeps its memory.
class Comparison {
 public:
  struct Run {
    char operation;  ///< one of = X I D
    std::size_t length;
  };

  explicit Comparison(const Context& context) : context_(context) {}

  /// The whole read, on the placement's strand. It holds until the next call.
  std::string_view strand_of(const Placement& placement);

  /// As `samtools calmd` has it, equal letters match unless they are N.
  const std::vector<Run>& compare(const Placement& placement);

  /// The CIGAR without its clips, with = and X if the options ask for them.
  void put_operations(TextCursor& out, const Placement& placement);

  /// Of the last that was compared.
  std::size_t matches() const { return matches_; }
  std::size_t edits() const { return columns_ - matches_; }

 private:
  void add(char operation, std::size_t length);

  const Context& context_;
  std::string strand_;
  std::string reference_;
  std::vector<Run> runs_;
  std::size_t matches_ = 0;
  std::size_t columns_ = 0;
};

}  // namespace gpualign
