#pragma once

#include <span>
#include <string>
#include <string_view>

#include "align/sam/text_buffer.hpp"
#include "align/stages/context.hpp"

namespace gpualign {

/// Writes one SAM record for each read of a context's batch.
class RecordWriter {
 public:
  /// `read_group` is an ID, or empty.
  RecordWriter(const Context& context, std::string_view read_group)
      : context_(context), read_group_(read_group) {}

  /// There is a verdict for each read, null if it is unmapped.
  void write(std::span<const Verdict* const> verdicts, TextBuffer& text);

 private:
  void write_record(ReadIndex read, const Verdict* own, const Verdict* mate, TextBuffer& text);
  int flags(ReadIndex read, const Verdict* own, const Verdict* mate) const;
  void put_place(TextCursor& out, const Placement* placement, const Placement* from) const;
  void put_cigar(TextCursor& out, const Placement& placement) const;
  void put_differences(TextCursor& out, const Placement& placement, const char* bases);

  const Context& context_;
  std::string_view read_group_;
  std::string reference_letters_;
};

}  // namespace gpualign
