#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "align/input/read_batch.hpp"
#include "align/output/bam_sink.hpp"
#include "align/output/sam_sink.hpp"
#include "align/output/split_reads.hpp"

namespace gpualign {

/// A read and what was found for it.
struct ReadResult {
  ReadIndex index;
  Read read;
  const AlignmentRecord* own;   ///< its primary record, or null if it is unmapped
  const AlignmentRecord* mate;  ///< the same of its mate, or null if it has none
  bool failed_qc = false;
  bool tags_need_whole_read = false;  ///< see ReadTags::need_whole_read
};

/// Writes the records of one read, on either device: as BAM if the options ask for that, and
/// otherwise as SAM. Record 0 is the primary, or that of an unmapped read. The supplementary
/// records follow it, and then the secondary ones.
class ReadWriter {
 public:
  /// The view and the result must outlive this object.
  WEFT_PORTABLE ReadWriter(const OutputView& view, const ReadResult& result, ScratchSpace& scratch)
      : view_(view), result_(result) {
    const AlignmentRecord* const own = result.own;
    if (own == nullptr) return;
    is_proper_ = result.mate != nullptr && view.is_proper(own->placement, result.mate->placement);
    if (own->parts > 0) split_.assign(view, own->all_parts(), scratch);
    records_ += own->parts;
    if (view.options.secondary_output == SecondaryOutput::in_a_tag) {
      listed_ = own->all_others();
    } else {
      records_ += own->others;
    }
  }

  constexpr std::size_t records() const { return records_; }
  constexpr bool is_proper() const { return is_proper_; }

  constexpr SeqPart seq_part(std::size_t record) const {
    const std::size_t length = result_.read.bases.size();
    if (result_.own == nullptr) return {0, length};
    if (role_of(record) == Role::secondary) return {};
    const Placement& placement = result_.own[record].placement;
    if (clips_softly(role_of(record))) return {0, length, placement.reverse};
    return {placement.reverse ? length - placement.end : static_cast<std::size_t>(placement.begin),
            static_cast<std::size_t>(placement.bases()), placement.reverse};
  }

  /// An upper bound on the bytes of a record, without its copied tags.
  constexpr std::size_t room_for(std::size_t record) const {
    constexpr std::size_t kRoomForNumbersAndTagNames = 192;
    std::size_t room = kRoomForNumbersAndTagNames + result_.read.name.size() +
                       2 * seq_part(record).length + view_.read_group.size() + split_.room();
    if (result_.mate != nullptr) room += room_for_place(result_.mate->placement);
    if (result_.own == nullptr) return room;
    const Placement& placement = result_.own[record].placement;
    room += room_for_place(placement) + room_for_differences(placement) +
            room_for_cs(view_, placement) + view_.description_of(placement).size();
    if (record > 0) return room;
    for (const AlignmentRecord& other : listed_)
      room += room_for_place(other.placement) + 2 * TextCursor::kMaxDigits;
    return room;
  }

  /// Writes a record, and returns false if BAM cannot hold it. `copied_tags` end the record, and
  /// are in its format already.
  WEFT_PORTABLE bool put(TextCursor& out, std::size_t record,
                         std::string_view copied_tags = {}) const {
    const RecordFields fields = fields_of(record);
    return view_.options.format == Format::bam ? put_to<BamSink>(out, record, fields, copied_tags)
                                               : put_to<SamSink>(out, record, fields, copied_tags);
  }

 private:
  enum class Role : std::uint8_t { primary, supplementary, secondary };

  enum Flag : std::uint16_t {
    kPaired = 0x1,
    kProper = 0x2,
    kUnmapped = 0x4,
    kMateUnmapped = 0x8,
    kReverse = 0x10,
    kMateReverse = 0x20,
    kFirst = 0x40,
    kLast = 0x80,
    kSecondary = 0x100,
    kQcFail = 0x200,
    kSupplementary = 0x800,
  };

  constexpr Role role_of(std::size_t record) const {
    if (record == 0) return Role::primary;
    return record <= result_.own->parts ? Role::supplementary : Role::secondary;
  }

  /// Whether a record uses soft clips, and not hard ones. A supplementary record keeps the whole
  /// read if the read's tags need it, so that each part of a split read has its methylation calls.
  constexpr bool clips_softly(Role role) const {
    return role == Role::primary || view_.options.soft_clips ||
           (role == Role::supplementary && result_.tags_need_whole_read);
  }

  constexpr std::size_t room_for_place(const Placement& placement) const {
    return view_.contig_names[placement.contig].size() + room_for_cigar(view_, placement);
  }

  constexpr int flags_of(Role role, const Placement* here, const Placement* there) const {
    int flags = result_.failed_qc ? kQcFail : 0;
    if (role != Role::primary) {
      flags |=
          role == Role::secondary || view_.options.parts_as_secondary ? kSecondary : kSupplementary;
    }
    if (here == nullptr) flags |= kUnmapped;
    if (here != nullptr && here->reverse) flags |= kReverse;
    if (!view_.has_mate(result_.index)) return flags;
    flags |= kPaired | (result_.index % 2 == 0 ? kFirst : kLast);
    if (there == nullptr) return flags | kMateUnmapped;
    if (there->reverse) flags |= kMateReverse;
    return is_proper_ && role != Role::secondary ? flags | kProper : flags;
  }

  /// An unmapped read gets the contig and position of its mapped mate, so that the two sort
  /// together.
  constexpr RecordFields fields_of(std::size_t record) const {
    const Role role = role_of(record);
    const SeqPart part = seq_part(record);
    const Placement* const here = result_.own != nullptr ? &result_.own[record].placement : nullptr;
    const Placement* const there = result_.mate != nullptr ? &result_.mate->placement : nullptr;
    const bool spanned = here != nullptr && there != nullptr && here->contig == there->contig;
    return {.name = result_.read.name,
            .flags = flags_of(role, here, there),
            .place = here != nullptr ? here : there,
            .quality = here != nullptr ? result_.own[record].quality : 0,
            .alignment = here,
            .clip = clips_softly(role) ? 'S' : 'H',
            .mate_place = there == nullptr && view_.has_mate(result_.index) ? here : there,
            .template_length = spanned ? template_length(*here, *there) : 0,
            .bases = part.of(result_.read.bases),
            .qualities = part.of(result_.read.qualities),
            .reverse = part.reverse,
            .is_ambiguous = view_.facts[result_.index].is_ambiguous};
  }

  template <class Sink>
  WEFT_GPU_NOINLINE WEFT_PORTABLE bool put_to(TextCursor& cursor, std::size_t record,
                                              const RecordFields& fields,
                                              std::string_view copied_tags) const {
    Sink sink(cursor, view_, fields);
    const auto put_text = [&](TagName name, auto put_value) {
      sink.open_text(name);
      sink.out = put_value(sink.out);
      sink.close_text();
    };
    const Placement* const here = fields.alignment;
    const bool is_secondary = role_of(record) == Role::secondary;
    if (here != nullptr) {
      Position edits = 0;
      put_text("MD", [&](TextCursor out) {
        edits = put_differences(out, view_, *here);
        return out;
      });
      sink.put_integer("NM", edits);
      if (view_.options.cs_tag != CsTag::none)
        put_text("cs", [&](TextCursor out) { return put_cs(out, view_, *here); });
    }
    if (const AlignmentRecord* const mate = result_.mate) {
      put_text("MC", [&](TextCursor out) { return put_cigar(out, view_, mate->placement); });
      sink.put_integer("MQ", mate->quality);
    }
    if (here != nullptr) sink.put_integer("AS", here->score);
    if (here != nullptr && !is_secondary) sink.put_integer("XS", result_.own[record].rival_score);
    if (!view_.read_group.empty())
      put_text("RG", [&](TextCursor out) { return out << view_.read_group; });
    if (split_ && !is_secondary)
      put_text("SA", [&](TextCursor out) { return split_.put_all_but(out, record); });
    if (record == 0 && !listed_.empty())
      put_text("XA", [&](TextCursor out) { return put_listed(out); });
    if (here != nullptr && !view_.description_of(*here).empty())
      put_text("XR", [&](TextCursor out) { return out << view_.description_of(*here); });
    sink.out << copied_tags;
    const bool fits = sink.finish();
    cursor = sink.out;
    return fits;
  }

  WEFT_GPU_NOINLINE WEFT_PORTABLE TextCursor put_listed(TextCursor out) const {
    for (const AlignmentRecord& other : listed_) {
      const Placement& placement = other.placement;
      out << view_.contig_names[placement.contig] << (placement.reverse ? ",-" : ",+")
          << view_.position_of(placement) + 1 << ',';
      out = put_cigar(out, view_, placement);
      out << ',' << Comparison(view_, placement).edits() << ';';
    }
    return out;
  }

  const OutputView& view_;
  const ReadResult& result_;
  std::size_t records_ = 1;
  bool is_proper_ = false;
  SplitRead split_;
  std::span<const AlignmentRecord> listed_;  ///< the placements in the XA tag
};

}  // namespace gpualign
