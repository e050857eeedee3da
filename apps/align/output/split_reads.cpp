#include "align/output/split_reads.hpp"

#include <algorithm>
#include <cstdlib>
#include <numeric>

namespace gpualign {

void SplitRead::assign(std::span<const AlignmentRecord> parts) {
  primary_ = parts.data();
  entries_.clear();
  starts_.assign(1, 0);
  longest_entry_ = 0;
  for (const AlignmentRecord& part : parts) add(part);
  in_read_order_.resize(parts.size() > kMaxListed + 1 ? parts.size() - 1 : 0);
  std::iota(in_read_order_.begin(), in_read_order_.end(), 1);
  std::ranges::stable_sort(in_read_order_, {}, [&](std::size_t part) { return bases_of(part); });
}

Interval SplitRead::bases_of(std::size_t part) const {
  const Placement& placement = primary_[part].placement;
  return sequenced_bases(placement, context_.length(placement.read));
}

std::string_view SplitRead::entry_of(std::size_t part) const {
  return entries_.text().substr(starts_[part], starts_[part + 1] - starts_[part]);
}

/// Formats one part's entry of the SA tag. As in minimap2, a long read's CIGAR is reduced to one
/// match and at most one gap, so it gives only the part's extent.
void SplitRead::add(const AlignmentRecord& part) {
  const Placement& placement = part.placement;
  const Contig& contig = context_.contig(placement.contig);
  const std::size_t runs = comparison_.compare(placement).size();
  TextCursor out = entries_.open(contig.name.size() + TextCursor::kMaxDigits * (runs + 8));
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
  longest_entry_ = std::max(longest_entry_, entries_.text().size() - starts_.back());
  starts_.push_back(entries_.text().size());
}

void SplitRead::put_all_but(TextCursor& out, const AlignmentRecord& part) const {
  const std::size_t own = &part - primary_;
  if (in_read_order_.empty()) {
    out << entries_.text().substr(0, starts_[own]) << entries_.text().substr(starts_[own + 1]);
    return;
  }
  if (own != 0) out << entry_of(0);
  const std::size_t place =
      std::ranges::lower_bound(in_read_order_, bases_of(own), {},
                               [&](std::size_t other) { return bases_of(other); }) -
      in_read_order_.begin();
  const std::size_t first =
      std::min(place - std::min(place, kMaxListed / 2), in_read_order_.size() - kMaxListed);
  for (const std::size_t other : std::span(in_read_order_).subspan(first, kMaxListed)) {
    if (other != own) out << entry_of(other);
  }
}

}  // namespace gpualign
