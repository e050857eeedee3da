#pragma once

#include <span>
#include <string>
#include <string_view>

#include "align/batch/context.hpp"
#include "align/output/comparison.hpp"
#include "align/output/split_reads.hpp"
#include "align/output/tags.hpp"
#include "align/output/text_buffer.hpp"

namespace gpualign {

/// Formats the SAM records of all reads in the batch that a Context holds.
class RecordWriter {
 public:
  /// `read_group` is an ID, or empty.
  RecordWriter(const Context& context, std::string_view read_group)
      : context_(context),
        read_group_(read_group),
        comparison_(context),
        split_(context),
        tags_(!read_group.empty()) {}

  /// Appends the records to `text`. `records` has each read's primary record, or null if the read
  /// is unmapped.
  void write(std::span<const AlignmentRecord* const> records, TextBuffer& text);

  /// How many reads of the last batch came with base modifications that do not fit them.
  std::size_t lost_modifications() const { return lost_modifications_; }

 private:
  enum class Role : std::uint8_t { primary, supplementary, secondary };

  void write_record(ReadIndex read, const AlignmentRecord* own, const AlignmentRecord* mate,
                    Role role, TextBuffer& text);
  std::size_t room_for(const AlignmentRecord* record) const;
  int flags(ReadIndex read, const AlignmentRecord* own, const AlignmentRecord* mate,
            Role role) const;
  bool clips_softly(Role role) const;
  SeqPart part_in_record(const Read& read, const Placement* placement, Role role) const;
  void put_others(TextCursor& out, std::span<const AlignmentRecord> others);
  void put_place(TextCursor& out, const Placement* placement, const Placement* from) const;
  void put_cigar(TextCursor& out, const Placement& placement, char clip = 'S');
  void put_differences(TextCursor& out, const Placement& placement, const char* bases);

  const Context& context_;
  std::string_view read_group_;
  std::string reference_letters_;
  Comparison comparison_;
  SplitRead split_;
  ReadTags tags_;
  std::size_t lost_modifications_ = 0;
};

}  // namespace gpualign
