#include "align/output/comparison.hpp"

#include "align/output/other_strand.hpp"

namespace gpualign {

std::string_view Comparison::aligned_bases(const Placement& placement) {
  const std::string_view read = context_.reads()[placement.read].bases;
  if (!placement.reverse) return read.substr(placement.begin, placement.bases());
  other_strand_.resize(placement.bases());
  reverse_complement_letters(read.substr(read.size() - placement.end, placement.bases()),
                             other_strand_.data());
  return other_strand_;
}

const std::vector<Comparison::Run>& Comparison::compare(const Placement& placement) {
  reference_.resize(placement.span.length());
  context_.database.reference.letters(placement.span.begin, reference_);
  bases_ = aligned_bases(placement);
  runs_.clear();
  matches_ = columns_ = 0;
  context_.for_each_run(placement, [&](CigarRun run, int offset, Position position) {
    if (run.edit != Edit::match) return add(letter_of(run.edit), run.length);
    const char* const bases = bases_.data() + (offset - placement.begin);
    const char* const reference = &reference_[position - placement.span.begin];
    for (std::size_t at = 0; at < run.length; ++at) {
      const std::size_t first = at;
      while (at < run.length && bases[at] == reference[at] && bases[at] != 'N') ++at;
      if (at > first) add('=', at - first);
      if (at < run.length) add('X', 1);
    }
  });
  return runs_;
}

Comparison::Ambiguous Comparison::ambiguous() const {
  Ambiguous count;
  if (!has_ambiguous(bases_) && !has_ambiguous(reference_)) return count;
  const char* base = bases_.data();
  const char* reference = reference_.data();
  for (const auto [operation, length] : runs_) {
    for (std::size_t i = 0; i < length; ++i) {
      const bool in_read = operation != 'D' && is_ambiguous(*base++);
      const bool in_reference = operation != 'I' && is_ambiguous(*reference++);
      if (!in_read && !in_reference) continue;
      ++count.columns;
      if (operation == '=') ++count.matches;
    }
  }
  return count;
}

void Comparison::put_operations(TextCursor& out, const Placement& placement) {
  if (context_.options.eqx_cigar) {
    for (const auto [operation, length] : compare(placement)) put_run(out, length, operation);
    return;
  }
  context_.for_each_run(placement, [&](CigarRun run, int /*offset*/, Position /*position*/) {
    put_run(out, run.length, letter_of(run.edit));
  });
}

void Comparison::add(char operation, std::size_t length) {
  if (runs_.empty() || runs_.back().operation != operation) runs_.push_back({operation, 0});
  runs_.back().length += length;
  columns_ += length;
  if (operation == '=') matches_ += length;
}

}  // namespace gpualign
