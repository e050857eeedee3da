#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include "align/input/read_batch.hpp"
#include "align/input/tag_kinds.hpp"
#include "align/output/text_buffer.hpp"

namespace gpualign {

/// The bases of a read that a record's SEQ holds. `length` is 0 if SEQ is `*`.
struct SeqPart {
  std::size_t begin = 0;  ///< the offset in the read as it was sequenced
  std::size_t length = 0;
  bool reverse = false;

  /// Returns this part of a text that has a letter for each base of the read, such as QUAL.
  std::string_view of(std::string_view text) const { return text.substr(begin, length); }
};

/// The tags that are copied from one input read to its output records. The object reuses its
/// buffers from read to read.
class ReadTags {
 public:
  /// If the output has a read group of its own (-R), the reads' RG tags are left out.
  explicit ReadTags(bool has_read_group) : has_read_group_(has_read_group) {}

  /// Takes those fields of the read's comment, between tabs, that are valid SAM tags. It leaves out
  /// a second tag of one name, the tags of an earlier alignment, and base modifications that do not
  /// fit the read.
  void assign(const Read& read);

  bool failed_qc() const { return failed_qc_; }

  /// Whether the read came with calls of base modifications that do not fit it.
  bool lost_modifications() const { return lost_modifications_; }

  /// Whether some tags are valid only on a record whose SEQ is the whole read.
  bool need_whole_read() const { return need_whole_read_; }

  /// The maximum number of bytes that `put` writes for this part.
  std::size_t room_for(const SeqPart& part) const;

  /// Writes the tags that are valid for a record with this part of the read, each after a tab.
  void put(TextCursor& out, const SeqPart& part) const;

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

  bool has_read_group_;
  std::vector<Tag> tags_;
  std::vector<std::string_view> modifications_;
  std::size_t read_length_ = 0;
  bool failed_qc_ = false;
  bool lost_modifications_ = false;
  bool need_whole_read_ = false;
};

}  // namespace gpualign
