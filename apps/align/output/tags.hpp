#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "align/input/read_batch.hpp"
#include "align/input/tag_kinds.hpp"
#include "align/output/output_view.hpp"
#include "align/output/text_buffer.hpp"

namespace gpualign {

/// The tags that are copied from one input read to its output records. The object reuses its
/// buffers from read to read.
class ReadTags {
 public:
  /// If the output has a read group of its own (-R), the reads' RG tags are left out.
  ReadTags(Format format, bool has_read_group)
      : is_bam_(format == Format::bam), has_read_group_(has_read_group) {}

  /// Takes those fields of the read's comment, between tabs, that are valid SAM tags. It leaves out
  /// a second tag of one name, the tags of an earlier alignment, and base modifications that do not
  /// fit the read.
  void assign(const Read& read);

  bool empty() const { return tags_.empty(); }
  bool failed_qc() const { return failed_qc_; }

  /// Whether the read came with calls of base modifications that do not fit it.
  bool lost_modifications() const { return lost_modifications_; }

  /// Whether some tags are valid only on a record whose SEQ is the whole read.
  bool need_whole_read() const { return need_whole_read_; }

  /// Returns the tags that are valid for a record with this part of the read: in BAM's form, or
  /// else each after a tab. They are valid until the next call.
  std::string_view encode(const SeqPart& part);

 private:
  struct Tag {
    std::string_view text;
    TagKind kind;

    bool needs_whole_read() const {
      return kind == TagKind::whole_read || kind == TagKind::modification;
    }
  };

  void add(std::string_view field);
  void check_modifications(std::string_view bases);
  void append(std::string_view tag);

  bool is_bam_;
  bool has_read_group_;
  std::vector<Tag> tags_;
  std::vector<std::string_view> modifications_;
  std::string clipped_;  ///< a tag with a letter for each base, as one record has it
  TextBuffer encoded_;
  std::size_t read_length_ = 0;
  bool failed_qc_ = false;
  bool lost_modifications_ = false;
  bool need_whole_read_ = false;
};

}  // namespace gpualign
