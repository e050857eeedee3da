#include "align/sam/comparison.hpp"

#include "align/sam/other_strand.hpp"

namespace gpualign {

std::string_view Comparison::strand_of(const Placement& placement) {
  const std::string_view bases = context_.reads()[placement.read].bases;
  if (!placement.reverse) return bases;
  strand_.resize(bases.size());
  reverse_complement_letters(bases, strand_.data());
  return strand_;
}

const std::vector<Comparison::Run>& Comparison::compare(const Placement& placement) {
  using weft::sw::Edit;
  reference_.resize(placement.span.length());
  context_.reference().letters(placement.span.begin, reference_);
  const char* reference = reference_.data();
  const char* base = &strand_of(placement)[placement.begin];
  runs_.clear();
  matches_ = columns_ = 0;
  const weft::sw::CigarRun ungapped{Edit::match, static_cast<std::uint32_t>(reference_.size())};
  for (const auto [edit, length] :
       placement.runs == 0 ? std::span(&ungapped, 1) : context_.cigar(placement)) {
    if (edit != Edit::match) {
      add(letter_of(edit), length);
      (edit == Edit::insertion ? base : reference) += length;
      continue;
    }
    for (const char* const end = base + length; base < end; ++base, ++reference)
      add(*base == *reference && *base != 'N' ? '=' : 'X', 1);
  }
  return runs_;
}

void Comparison::put_operations(TextCursor& out, const Placement& placement) {
  if (context_.options.spell_matches) {
    for (const auto [operation, length] : compare(placement)) out << length << operation;
    return;
  }
  if (placement.runs == 0) out << placement.end - placement.begin << 'M';
  for (const auto [edit, length] : context_.cigar(placement)) out << length << letter_of(edit);
}

void Comparison::add(char operation, std::size_t length) {
  if (runs_.empty() || runs_.back().operation != operation) runs_.push_back({operation, 0});
  runs_.back().length += length;
  columns_ += length;
  if (operation == '=') matches_ += length;
}

}  // namespace gpualign
