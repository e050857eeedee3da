#include "align/output/paf.hpp"

#include "align/output/cigar.hpp"

namespace gpualign {
namespace {

/// Writes the fraction `part / whole`, which is at most 1, with four decimals, or "0" if it is
/// exactly zero.
void put_share(TextCursor& out, std::size_t part, std::size_t whole) {
  constexpr std::size_t kScale = 10'000;
  if (part == 0) {
    out << '0';
    return;
  }
  const std::size_t scaled = (2 * kScale * part + whole) / (2 * whole);
  out << scaled / kScale << '.';
  for (std::size_t unit = kScale / 10; unit > 0; unit /= 10) out << scaled / unit % 10;
}

struct ColumnCounts {
  std::size_t matches = 0;
  std::size_t edits = 0;
  std::size_t differences = 0;  ///< each gap counts as one, whatever its length
};

ColumnCounts count_columns(Comparison comparison) {
  ColumnCounts counts;
  comparison.for_each_run([&](char operation, Position length) {
    (operation == '=' ? counts.matches : counts.edits) += length;
    if (operation != '=') counts.differences += operation == 'X' ? length : 1;
  });
  return counts;
}

// The counts are minimap2's. A column with an ambiguous base is never a match. It adds to NM and to
// nn, but not to the length of the alignment.
void write_line(const Context& context, const AlignmentRecord& record, char type,
                TextBuffer& text) {
  const Placement& placement = record.placement;
  const std::string_view name = context.reads()[placement.read].name;
  const auto& [contig, span, alt, description] = context.contig(placement.contig);
  const Comparison comparison(context, placement);
  const ColumnCounts counts = count_columns(comparison);
  const Comparison::Ambiguous ambiguous = comparison.ambiguous();
  const std::size_t matches = counts.matches - ambiguous.matches;
  const std::size_t edits = counts.edits + ambiguous.matches;
  TextCursor out = text.open(name.size() + contig.size() + room_for_cigar(context, placement) +
                             room_for_cs(context, placement) + 16 * TextCursor::kMaxDigits);

  out << name;
  if (context.has_mate(placement.read)) out << '/' << placement.read % 2 + 1;
  const int length = context.length(placement.read);
  out << '\t' << length << '\t' << (placement.reverse ? length - placement.end : placement.begin)
      << '\t' << (placement.reverse ? length - placement.begin : placement.end)
      << (placement.reverse ? "\t-\t" : "\t+\t") << contig << '\t' << span.length() << '\t'
      << placement.span.begin - span.begin << '\t' << placement.span.end - span.begin << '\t'
      << matches << '\t' << matches + edits - ambiguous.columns << '\t' << record.quality
      << "\tNM:i:" << edits << "\tAS:i:" << placement.score << "\ttp:A:" << type;
  if (context.options.paf_has_cigar)
    out = put_cigar(out << "\tcg:Z:", context, placement, kNoClips);
  const std::size_t differences = counts.differences + ambiguous.matches;
  put_share(out << "\tnn:i:" << ambiguous.columns << "\tde:f:", differences, matches + differences);
  if (context.options.cs_tag != CsTag::none) out = put_cs(out << "\tcs:Z:", context, placement);
  text.close(out << '\n');
}

}  // namespace

void write_paf(const Context& context, std::span<const AlignmentRecord* const> records,
               TextBuffer& text) {
  for (const AlignmentRecord* record : records) {
    if (record == nullptr) continue;
    for (const AlignmentRecord& part : record->all_parts()) write_line(context, part, 'P', text);
    if (context.options.secondary_output == SecondaryOutput::in_a_tag) continue;
    for (const AlignmentRecord& other : record->all_others()) write_line(context, other, 'S', text);
  }
}

}  // namespace gpualign
