// What the code that writes records knows of the job, of the batch and of one record.
#pragma once

#include <cstddef>
#include <string_view>

#include "align/batch/batch_view.hpp"

namespace gpualign {

/// It owns nothing, and its arrays are in the memory of the device that writes the records.
struct OutputView : BatchView {
  ContigTexts contig_names;
  ContigTexts contig_descriptions;  ///< valid only if the options ask for them
  std::string_view read_group;      ///< an ID, or empty

  /// The value of the tag XR, or nothing.
  constexpr std::string_view description_of(const Placement& placement) const {
    return options.describes_contigs ? contig_descriptions[placement.contig] : std::string_view();
  }

  /// Where a placement starts in its contig, counted from 0.
  constexpr Position position_of(const Placement& placement) const {
    return placement.span.begin - reference.contigs[placement.contig].begin;
  }
};

/// The bases of a read that a record's SEQ holds. `length` is 0 if SEQ is `*`.
struct SeqPart {
  std::size_t begin = 0;  ///< the offset in the read as it was sequenced
  std::size_t length = 0;
  bool reverse = false;

  /// Returns this part of a text that has a letter for each base of the read, such as QUAL. A text
  /// that is empty stays so.
  constexpr std::string_view of(std::string_view text) const {
    return text.empty() ? text : std::string_view(text.data() + begin, length);
  }
};

/// The mandatory fields of a record. A pointer is null where SAM has `*`.
struct RecordFields {
  std::string_view name;
  int flags;
  const Placement* place;  ///< gives RNAME and POS
  int quality;
  const Placement* alignment;  ///< gives the CIGAR
  char clip;                   ///< 'S' or 'H'
  const Placement* mate_place;
  Position template_length;
  std::string_view bases;      ///< in the order in which they were sequenced
  std::string_view qualities;  ///< likewise
  bool reverse;                ///< the record has the other strand of those two
  bool is_ambiguous;           ///< `bases` may have a letter other than A, C, G and T
};

/// The name of a tag, as a string literal of two letters.
using TagName = const char (&)[3];

}  // namespace gpualign
