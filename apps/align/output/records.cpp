#include "align/output/records.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

#include "align/output/other_strand.hpp"

namespace gpualign {
namespace {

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

/// The length of the common prefix of two texts, up to a maximum of `max_length`.
std::size_t common_prefix(const char* a, const char* b, std::size_t max_length) {
  std::size_t count = 0;
  for (; count + 8 <= max_length; count += 8) {
    std::uint64_t x = 0;
    std::uint64_t y = 0;
    std::memcpy(&x, a + count, sizeof x);
    std::memcpy(&y, b + count, sizeof y);
    if (x != y) return count + std::countr_zero(x ^ y) / 8;
  }
  while (count < max_length && a[count] == b[count]) ++count;
  return count;
}

void put_bases_and_qualities(TextCursor& out, const Read& read, const SeqPart& part) {
  const std::string_view bases = part.of(read.bases);
  const std::string_view qualities = read.qualities.empty() ? "" : part.of(read.qualities);
  if (part.reverse && !bases.empty()) {
    reverse_complement_letters(bases, out.skip(bases.size()));
    reverse_letters(qualities, (out << '\t').skip(qualities.size()));
  } else {
    out << (bases.empty() ? "*" : bases) << '\t' << qualities;
  }
  if (qualities.empty()) out << '*';
}

}  // namespace

void RecordWriter::write(std::span<const AlignmentRecord* const> records, TextBuffer& text) {
  constexpr ReadIndex kLookAhead = 4;
  lost_modifications_ = 0;
  for (ReadIndex read = 0; read < records.size(); ++read) {
    if (read + kLookAhead < records.size() && records[read + kLookAhead] != nullptr) {
      const Interval span = records[read + kLookAhead]->placement.span;
      for (const Position at : {span.begin, span.end})
        context_.database.reference.bases().prefetch(at);
    }
    if (context_.reads()[read].is_absent()) continue;
    tags_.assign(context_.reads()[read]);
    if (tags_.lost_modifications()) ++lost_modifications_;
    const AlignmentRecord* const own = records[read];
    const AlignmentRecord* const mate = context_.paired ? records[read ^ 1] : nullptr;
    if (own != nullptr && own->parts > 0) split_.assign(own->all_parts());
    write_record(read, own, mate, Role::primary, text);
    if (own == nullptr) continue;
    for (const AlignmentRecord& part : own->all_parts().subspan(1))
      write_record(read, &part, mate, Role::supplementary, text);
    if (context_.options.secondary_output == SecondaryOutput::in_a_tag) continue;
    for (const AlignmentRecord& other : own->all_others())
      write_record(read, &other, mate, Role::secondary, text);
  }
}

/// An upper bound on the bytes of a record's contig, CIGAR and MD. MD takes at most two bytes a
/// base, and so does a CIGAR that is spelt with = and X.
std::size_t RecordWriter::room_for(const AlignmentRecord* record) const {
  if (record == nullptr) return 0;
  const Placement& placement = record->placement;
  const std::size_t bytes_a_base = context_.options.eqx_cigar ? 4 : 2;
  return 2 * context_.contig(placement.contig).name.size() +
         bytes_a_base * placement.span.length() +
         4 * TextCursor::kMaxDigits * (placement.runs + 1) + kRoomForSplitRuns;
}

// An unmapped read gets the contig and position of its mapped mate, so that the two sort together.
void RecordWriter::write_record(ReadIndex read, const AlignmentRecord* own,
                                const AlignmentRecord* mate, Role role, TextBuffer& text) {
  const Read& input = context_.reads()[read];
  const Options& options = context_.options;
  const Placement* here = own != nullptr ? &own->placement : nullptr;
  const Placement* there = mate != nullptr ? &mate->placement : nullptr;
  std::span<const AlignmentRecord> others;
  if (own != nullptr && options.secondary_output == SecondaryOutput::in_a_tag)
    others = own->all_others();
  const bool split = role == Role::supplementary || (own != nullptr && own->parts > 0);
  const SeqPart part = part_in_record(input, here, role);

  constexpr std::size_t kRoomForNumbersAndTags = 256;
  std::size_t room = input.name.size() + 2 * part.length + tags_.room_for(part) +
                     read_group_.size() + room_for(own) + room_for(mate) +
                     (split ? split_.size() : 0) + kRoomForNumbersAndTags;
  for (const AlignmentRecord& other : others) room += room_for(&other);
  TextCursor out = text.open(room);

  const Placement* place = here != nullptr ? here : there;
  out << input.name << '\t' << flags(read, own, mate, role) << '\t';
  put_place(out, place, nullptr);
  if (own != nullptr) {
    put_cigar(out << own->quality << '\t', *here, clips_softly(role) ? 'S' : 'H');
  } else {
    out << "0\t*";
  }
  put_place(out << '\t', there == nullptr && context_.has_mate(read) ? here : there, place);
  const bool spanned = here != nullptr && there != nullptr && here->contig == there->contig;
  out << (spanned ? template_length(*here, *there) : 0) << '\t';

  const char* const seq = out.at;
  put_bases_and_qualities(out, input, part);
  if (own != nullptr) {
    const bool holds_whole_read = part.length == input.bases.size();
    put_differences(out, *here,
                    holds_whole_read ? seq + here->begin : comparison_.aligned_bases(*here).data());
  }
  if (there != nullptr) {
    put_cigar(out << "\tMC:Z:", *there);
    out << "\tMQ:i:" << mate->quality;
  }
  if (own != nullptr) out << "\tAS:i:" << here->score;
  if (own != nullptr && role != Role::secondary) out << "\tXS:i:" << own->rival_score;
  if (!read_group_.empty()) out << "\tRG:Z:" << read_group_;
  if (split) split_.put_all_but(out << "\tSA:Z:", *own);
  if (!others.empty()) put_others(out << "\tXA:Z:", others);
  tags_.put(out, part);
  text.close(out << '\n');
}

// Whether a record uses soft clips, and not hard ones. A supplementary record keeps the whole read
// if the read's tags need it, so that each part of a split read has its methylation calls.
bool RecordWriter::clips_softly(Role role) const {
  return role == Role::primary || context_.options.soft_clips ||
         (role == Role::supplementary && tags_.need_whole_read());
}

SeqPart RecordWriter::part_in_record(const Read& read, const Placement* placement,
                                     Role role) const {
  if (role == Role::secondary) return {};
  const bool reverse = placement != nullptr && placement->reverse;
  if (placement == nullptr || clips_softly(role)) return {0, read.bases.size(), reverse};
  const std::size_t begin = reverse ? read.bases.size() - placement->end : placement->begin;
  return {begin, static_cast<std::size_t>(placement->bases()), reverse};
}

void RecordWriter::put_others(TextCursor& out, std::span<const AlignmentRecord> others) {
  for (const AlignmentRecord& other : others) {
    const Placement& placement = other.placement;
    const Contig& contig = context_.contig(placement.contig);
    out << contig.name << (placement.reverse ? ",-" : ",+")
        << placement.span.begin - contig.span.begin + 1 << ',';
    put_cigar(out, placement);
    comparison_.compare(placement);
    out << ',' << comparison_.edits() << ';';
  }
}

int RecordWriter::flags(ReadIndex read, const AlignmentRecord* own, const AlignmentRecord* mate,
                        Role role) const {
  int flags = 0;
  if (role != Role::primary)
    flags = role == Role::secondary || context_.options.parts_as_secondary ? kSecondary
                                                                           : kSupplementary;
  if (tags_.failed_qc()) flags |= kQcFail;
  if (own == nullptr) flags |= kUnmapped;
  if (own != nullptr && own->placement.reverse) flags |= kReverse;
  if (!context_.has_mate(read)) return flags;
  flags |= kPaired | (read % 2 == 0 ? kFirst : kLast);
  if (mate == nullptr) return flags | kMateUnmapped;
  if (mate->placement.reverse) flags |= kMateReverse;
  const AlignmentRecord* const primary = role == Role::supplementary ? split_.primary() : own;
  if (own != nullptr && role != Role::secondary &&
      context_.is_proper(primary->placement, mate->placement))
    flags |= kProper;
  return flags;
}

/// Writes a contig and a position, each followed by a tab. The contig is `=` if it is that of
/// `from`.
void RecordWriter::put_place(TextCursor& out, const Placement* placement,
                             const Placement* from) const {
  if (placement == nullptr) {
    out << "*\t0\t";
    return;
  }
  const Contig& contig = context_.contig(placement->contig);
  const bool same = from != nullptr && from->contig == placement->contig;
  out << (same ? "=" : std::string_view(contig.name)) << '\t'
      << placement->span.begin - contig.span.begin + 1 << '\t';
}

void RecordWriter::put_cigar(TextCursor& out, const Placement& placement, char clip) {
  put_run(out, placement.begin, clip);
  comparison_.put_operations(out, placement);
  put_run(out, context_.length(placement.read) - placement.end, clip);
}

/// Writes MD and NM as `samtools calmd` computes them: equal letters match, unless they are N.
/// `bases` are the aligned bases of the read, on the placement's strand.
void RecordWriter::put_differences(TextCursor& out, const Placement& placement, const char* bases) {
  constexpr char kUnequalN = 'n';
  reference_letters_.resize(placement.span.length());
  context_.database.reference.letters(placement.span.begin, reference_letters_);
  if (!context_.reference.is_unambiguous(placement.span)) {
    std::ranges::replace(reference_letters_, 'N', kUnequalN);
  }
  const char* reference = reference_letters_.data();
  const auto put_letter = [&] {
    out << (*reference == kUnequalN ? 'N' : *reference);
    ++reference;
  };
  std::size_t matches = 0;
  std::size_t edits = 0;
  out << "\tMD:Z:";
  context_.for_each_run(placement, [&](CigarRun run, int /*offset*/, Position /*position*/) {
    auto [edit, left] = run;
    if (edit != Edit::match) edits += left;
    if (edit == Edit::insertion) bases += left;
    if (edit == Edit::deletion) {
      for (out << std::exchange(matches, 0) << '^'; left > 0; --left) put_letter();
    }
    while (edit == Edit::match && left > 0) {
      const auto equal = static_cast<std::uint32_t>(common_prefix(bases, reference, left));
      matches += equal;
      bases += equal;
      reference += equal;
      if (equal == left) break;
      out << std::exchange(matches, 0);
      put_letter();
      ++bases;
      ++edits;
      left -= equal + 1;
    }
  });
  out << matches << "\tNM:i:" << edits;
}

}  // namespace gpualign
