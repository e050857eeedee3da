#include "align/sam/paf.hpp"

#include "align/sam/comparison.hpp"

namespace gpualign {
namespace {

void write_line(const Context& context, const Verdict& verdict, char type, Comparison& comparison,
                TextBuffer& text) {
  const Placement& placement = verdict.placement;
  const std::string_view name = context.reads()[placement.read].name;
  const auto& [contig, span, alt] = context.reference().contigs()[placement.contig];
  const std::vector<Comparison::Run>& runs = comparison.compare(placement);
  TextCursor out =
      text.open(name.size() + contig.size() + TextCursor::kMostDigits * (runs.size() + 16));

  out << name;
  if (context.has_mate(placement.read)) out << '/' << placement.read % 2 + 1;
  const int length = context.length(placement.read);
  out << '\t' << length << '\t' << (placement.reverse ? length - placement.end : placement.begin)
      << '\t' << (placement.reverse ? length - placement.begin : placement.end)
      << (placement.reverse ? "\t-\t" : "\t+\t") << contig << '\t' << span.length() << '\t'
      << placement.span.begin - span.begin << '\t' << placement.span.end - span.begin << '\t'
      << comparison.matches() << '\t' << comparison.matches() + comparison.edits() << '\t'
      << verdict.quality << "\tNM:i:" << comparison.edits() << "\tAS:i:" << placement.score
      << "\ttp:A:" << type << "\tcg:Z:";
  comparison.put_operations(out, placement);
  text.close(out << '\n');
}

}  // namespace

void write_paf(const Context& context, std::span<const Verdict* const> verdicts, TextBuffer& text) {
  Comparison comparison(context);
  for (const Verdict* verdict : verdicts) {
    if (verdict == nullptr) continue;
    for (const Verdict& part : verdict->all_parts())
      write_line(context, part, 'P', comparison, text);
    if (context.options.others == Others::in_a_tag) continue;
    for (const Verdict& other : verdict->all_others())
      write_line(context, other, 'S', comparison, text);
  }
}

}  // namespace gpualign
