// Records in the binary form of the SAM specification, section 4.2. Where it leaves a choice, the
// bytes are those that htslib makes of the record's line of SAM.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "align/output/cigar.hpp"
#include "align/output/other_strand.hpp"
#include "align/output/output_view.hpp"

namespace gpualign {

/// Writes the type and the value of an integer tag, in the smallest type that holds it.
WEFT_PORTABLE inline void put_bam_integer(TextCursor& out, std::int64_t value, bool is_signed) {
  const int bits = weft::significant_bits(value < 0 ? ~value : value) + (is_signed ? 1 : 0);
  if (bits <= 8) {
    (out << "Cc"[is_signed]).put_binary<std::uint8_t>(static_cast<std::uint8_t>(value));
  } else if (bits <= 16) {
    (out << "Ss"[is_signed]).put_binary<std::uint16_t>(static_cast<std::uint16_t>(value));
  } else {
    (out << "Ii"[is_signed]).put_binary<std::uint32_t>(static_cast<std::uint32_t>(value));
  }
}

/// Writes one record as BAM. See SamSink.
class BamSink {
 public:
  TextCursor out;

  /// The view and the fields must outlive this object.
  WEFT_PORTABLE BamSink(TextCursor start, const OutputView& view, const RecordFields& fields)
      : out(start), start_(start), view_(view), fields_(fields) {
    out.skip(kFixedBytes);
    out << fields.name << '\0';
    const TextCursor cigar = out;
    if (fields.alignment != nullptr) out = put_operations(out, view, fields);
    runs_ = (out.at - cigar.at) / kBytesOfRun;
    if (cigar_is_in_a_tag()) {
      out = cigar;
      put_run(out, 'S', std::ssize(fields.bases));
      put_run(out, 'N', reference_length());
    }
    out = put_qualities(put_bases(out, fields), fields);
  }

  WEFT_PORTABLE void put_integer(TagName name, Position value) {
    put_bam_integer(out << name, value, value < 0);
  }

  WEFT_PORTABLE void open_text(TagName name) { out << name << 'Z'; }
  constexpr void close_text() { out << '\0'; }

  WEFT_PORTABLE bool finish() {
    if (cigar_is_in_a_tag()) {
      if (std::max<Position>(std::ssize(fields_.bases), reference_length()) > kLongestCigarRun)
        return false;
      (out << "CGBI").put_binary<std::uint32_t>(static_cast<std::uint32_t>(runs_));
      out = put_operations(out, view_, fields_);
    }
    put_fixed_fields();
    return out.at - start_.at <= INT32_MAX;
  }

 private:
  static constexpr std::size_t kFixedBytes = 36;
  static constexpr std::ptrdiff_t kBytesOfRun = 4;

  /// BAM moves a CIGAR of over 65,535 runs to the tag CG, and puts two runs in its place: a clip as
  /// long as SEQ, and a skip as long as the alignment. Their lengths must fit in a run too.
  constexpr bool cigar_is_in_a_tag() const { return runs_ > UINT16_MAX; }

  /// An unmapped read counts as one base.
  constexpr Position reference_length() const {
    return fields_.alignment != nullptr ? std::max<Position>(fields_.alignment->span.length(), 1)
                                        : 1;
  }

  /// The smallest bin of a BAI index that holds an interval. The bins of each level are eight times
  /// as long as those of the level before, and have lower numbers.
  static constexpr Position bin_of(Position begin, Position length) {
    const Position last = begin + length - 1;
    for (int shift = 14, first_bin = 4681; first_bin > 0; shift += 3, first_bin /= 8) {
      if (begin >> shift == last >> shift) return first_bin + (begin >> shift);
    }
    return 0;
  }

  WEFT_PORTABLE static void put_run(TextCursor& to, char operation, Position length) {
    std::uint32_t code = 0;
    while ("MIDNSHP=X"[code] != operation) ++code;
    to.put_binary<std::uint32_t>(static_cast<std::uint32_t>(length) << 4 | code);
  }

  WEFT_GPU_NOINLINE WEFT_PORTABLE static TextCursor put_operations(TextCursor to,
                                                                   const OutputView& view,
                                                                   const RecordFields& fields) {
    for_each_operation(view, *fields.alignment, fields.clip,
                       [&](char operation, Position length) { put_run(to, operation, length); });
    return to;
  }

  /// A base takes four bits: its index in "=ACMGRSVTWYHKDBN". The tables have that of each ASCII
  /// character from '@' to '_', and that of its complement.
  static constexpr TextCursor put_bases(TextCursor to, const RecordFields& fields) {
    const char* const codes = fields.reverse ? "\17\10\7\4\13\17\17\2\15\17\17\3\17\14\17\17"
                                               "\17\17\12\6\1\17\16\11\17\5\17\17\17\17\17\17"
                                             : "\17\1\16\2\15\17\17\4\13\17\17\14\17\3\17\17"
                                               "\17\17\5\6\10\17\7\11\17\12\17\17\17\17\17\17";
    const std::ptrdiff_t step = fields.reverse ? -1 : 1;
    std::ptrdiff_t left = std::ssize(fields.bases);
    std::ptrdiff_t at = fields.reverse ? left - 1 : 0;
    const char* const bases = fields.bases.data();
    const auto code_at = [=](std::ptrdiff_t i) { return codes[bases[i] & 31]; };
    for (; left >= 2; left -= 2, at += 2 * step)
      to << static_cast<char>(code_at(at) << 4 | code_at(at + step));
    if (left == 1) to << static_cast<char>(code_at(at) << 4);
    return to;
  }

  /// SAM cannot tell the one quality '*' from none, and so BAM has none for it either.
  WEFT_PORTABLE static TextCursor put_qualities(TextCursor to, const RecordFields& fields) {
    constexpr char kNone = static_cast<char>(0xFF);
    const std::string_view text = fields.qualities;
    const std::size_t count = fields.bases.size();
    char* const values = to.skip(count);
    if (text.empty() || (count == 1 && text[0] == '*')) {
      for (std::size_t i = 0; i < count; ++i) values[i] = kNone;
    } else if (fields.reverse) {
      reverse_by_words(text, values,
                       [](std::uint64_t letters) { return letters - '!' * kEachByte; });
    } else {
      for (std::size_t i = 0; i < count; ++i) values[i] = static_cast<char>(text[i] - '!');
    }
    return to;
  }

  WEFT_PORTABLE void put_fixed_fields() const {
    TextCursor to = start_;
    const auto put_32 = [&](auto value) {
      to.put_binary<std::uint32_t>(static_cast<std::uint32_t>(value));
    };
    const auto put_16 = [&](auto value) {
      to.put_binary<std::uint16_t>(static_cast<std::uint16_t>(value));
    };
    const auto put_place = [&](const Placement* place) {
      const Position position = place != nullptr ? view_.position_of(*place) : -1;
      put_32(place != nullptr ? Position{place->contig} : -1);
      put_32(position);
      return position;
    };
    put_32(out.at - start_.at - 4);
    const Position position = put_place(fields_.place);
    to << static_cast<char>(fields_.name.size() + 1) << static_cast<char>(fields_.quality);
    put_16(bin_of(position, reference_length()));
    put_16(cigar_is_in_a_tag() ? 2 : runs_);
    put_16(fields_.flags);
    put_32(fields_.bases.size());
    put_place(fields_.mate_place);
    put_32(fields_.template_length);
  }

  TextCursor start_;
  const OutputView& view_;
  const RecordFields& fields_;
  std::ptrdiff_t runs_ = 0;  ///< of the CIGAR
};

}  // namespace gpualign
