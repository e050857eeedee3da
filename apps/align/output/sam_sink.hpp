#pragma once

#include "align/output/cigar.hpp"
#include "align/output/other_strand.hpp"
#include "align/output/output_view.hpp"

namespace gpualign {

/// Writes one record as a line of SAM. The constructor writes the mandatory fields. Any number of
/// tags follow, and then `finish`. BamSink has the same members.
class SamSink {
 public:
  TextCursor out;  ///< the end of what has been written

  WEFT_PORTABLE SamSink(TextCursor start, const OutputView& view, const RecordFields& fields)
      : out(start) {
    out << fields.name << '\t' << fields.flags << '\t';
    put_place(view, fields.place, nullptr);
    out << fields.quality << '\t';
    out = fields.alignment != nullptr ? put_cigar(out, view, *fields.alignment, fields.clip)
                                      : out << '*';
    out << '\t';
    put_place(view, fields.mate_place, fields.place);
    out << fields.template_length << '\t';
    put_bases_and_qualities(fields);
  }

  WEFT_PORTABLE void put_integer(TagName name, Position value) {
    out << '\t' << name << ":i:" << value;
  }

  /// Between these two, the caller writes the value of a tag of type Z to `out`.
  WEFT_PORTABLE void open_text(TagName name) { out << '\t' << name << ":Z:"; }
  constexpr void close_text() const {}

  /// Returns whether the format can hold the record.
  constexpr bool finish() {
    out << '\n';
    return true;
  }

 private:
  /// Writes a contig and a position, each followed by a tab. The contig is `=` if it is that of
  /// `from`.
  WEFT_PORTABLE void put_place(const OutputView& view, const Placement* place,
                               const Placement* from) {
    if (place == nullptr) {
      out << "*\t0\t";
      return;
    }
    const bool same = from != nullptr && from->contig == place->contig;
    (same ? out << '=' : out << view.contig_names[place->contig])
        << '\t' << view.position_of(*place) + 1 << '\t';
  }

  WEFT_PORTABLE void put_bases_and_qualities(const RecordFields& fields) {
    if (fields.bases.empty()) {
      out << "*\t";
    } else if (fields.reverse) {
      char* const bases = out.skip(fields.bases.size());
      fields.is_ambiguous ? reverse_complement_letters(fields.bases, bases)
                          : reverse_complement_acgt(fields.bases, bases);
      reverse_letters(fields.qualities, (out << '\t').skip(fields.qualities.size()));
    } else {
      out << fields.bases << '\t' << fields.qualities;
    }
    if (fields.qualities.empty()) out << '*';
  }
};

}  // namespace gpualign
