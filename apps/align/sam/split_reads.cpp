#include "align/sam/split_reads.hpp"

#include <algorithm>
#include <cstdlib>

namespace gpualign {

void SplitRead::assign(std::span<const Verdict> parts) {
  primary_ = parts.data();
  entries_.clear();
  starts_.assign(1, 0);
  for (const Verdict& part : parts) add(part);
}

/// As in minimap2, a long read's CIGAR is cut down to one gap: it gives only the part's extent.
void SplitRead::add(const Verdict& part) {
  const Placement& placement = part.placement;
  const Contig& contig = context_.reference().contigs()[placement.contig];
  const std::size_t runs = comparison_.compare(placement).size();
  TextCursor out = entries_.open(contig.name.size() + TextCursor::kMostDigits * (runs + 8));
  out << contig.name << ',' << placement.span.begin - contig.span.begin + 1
      << (placement.reverse ? ",-," : ",+,");
  if (placement.begin > 0) out << placement.begin << 'S';
  if (context_.chained[placement.read]) {
    const Position bases = placement.end - placement.begin;
    const Position inserted = bases - placement.span.length();
    out << std::min(bases, placement.span.length()) << 'M';
    if (inserted != 0) out << std::abs(inserted) << (inserted > 0 ? 'I' : 'D');
  } else {
    comparison_.put_operations(out, placement);
  }
  if (const int rest = context_.length(placement.read) - placement.end; rest > 0)
    out << rest << 'S';
  entries_.close(out << ',' << part.quality << ',' << comparison_.edits() << ';');
  starts_.push_back(size());
}

void SplitRead::put_all_but(TextCursor& out, const Verdict& part) const {
  const std::size_t own = &part - primary_;
  out << entries_.text().substr(0, starts_[own]) << entries_.text().substr(starts_[own + 1]);
}

}  // namespace gpualign
