#include "align/output/batch_records.hpp"

#include <algorithm>

#include "align/output/paf.hpp"

namespace gpualign {

void BatchRecords::assign(std::span<const AlignmentRecord> all) {
  all_ = all;
  records_.assign(context_.reads().size(), nullptr);
  for (std::size_t i = 0; i < all.size(); i += 1 + all[i].parts + all[i].others)
    records_[all[i].placement.read] = &all[i];
}

template <class Visit>
void BatchRecords::for_each_mapped_pair(Visit visit) const {
  if (!context_.paired) return;
  for (std::size_t read = 0; read < records_.size(); read += 2) {
    if (records_[read] != nullptr && records_[read + 1] != nullptr) {
      visit(*records_[read], *records_[read + 1]);
    }
  }
}

void BatchRecords::add_insert_samples(std::vector<InsertSample>& samples) const {
  for_each_mapped_pair([&](const AlignmentRecord& a, const AlignmentRecord& b) {
    if (const std::optional<InsertSample> sample = InsertSample::of(a, b))
      samples.push_back(*sample);
  });
}

void BatchRecords::write(TextBuffer& text) {
  if (context_.options.format == Format::paf) return write_paf(context_, records_, text);
  writer_.write(records_, text);
}

Tally BatchRecords::tally() const {
  Tally tally{records_.size(), records_.size() - std::ranges::count(records_, nullptr)};
  tally.reads -= std::ranges::count_if(context_.reads(), &Read::is_absent);
  tally.lost_modifications = writer_.lost_modifications();
  for_each_mapped_pair([&](const AlignmentRecord& a, const AlignmentRecord& b) {
    if (context_.is_proper(a.placement, b.placement)) tally.proper += 2;
  });
  return tally;
}

}  // namespace gpualign
