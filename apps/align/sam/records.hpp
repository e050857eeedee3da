#pragma once

#include <span>
#include <string>
#include <string_view>

#include "align/sam/comparison.hpp"
#include "align/sam/text_buffer.hpp"
#include "align/stages/context.hpp"

namespace gpualign {

/// Writes the SAM records of each read of a context's batch.
class RecordWriter {
 public:
  /// `read_group` is an ID, or empty.
  RecordWriter(const Context& context, std::string_view read_group)
      : context_(context), read_group_(read_group), comparison_(context) {}

  /// There is a verdict for each read, null if it is unmapped.
  void write(std::span<const Verdict* const> verdicts, TextBuffer& text);

 private:
  void write_record(ReadIndex read, const Verdict* own, const Verdict* mate, bool secondary,
                    TextBuffer& text);
  std::size_t room_for(const Verdict* verdict) const;
  int flags(ReadIndex read, const Verdict* own, const Verdict* mate) const;
  void put_others(TextCursor& out, std::span<const Verdict> others);
  void put_place(TextCursor& out, const Placement* placement, const Placement* from) const;
  void put_cigar(TextCursor& out, const Placement& placement, char clip = 'S');
  void put_differences(TextCursor& out, const Placement& placement, const char* bases);

  const Context& context_;
  std::string_view read_group_;
  std::string reference_letters_;
  Comparison comparison_;
};

}  // namespace gpualign
