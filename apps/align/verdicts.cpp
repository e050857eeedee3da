#include "align/verdicts.hpp"

#include <algorithm>

#include "align/sam/paf.hpp"

namespace gpualign {

void Verdicts::assign(std::span<const Verdict> all) {
  all_ = all;
  verdicts_.assign(context_.reads().size(), nullptr);
  for (std::size_t i = 0; i < all.size(); i += 1 + all[i].parts + all[i].others)
    verdicts_[all[i].placement.read] = &all[i];
}

template <class Visit>
void Verdicts::for_each_mapped_pair(Visit visit) const {
  if (!context_.paired()) return;
  for (std::size_t read = 0; read < verdicts_.size(); read += 2) {
    if (verdicts_[read] != nullptr && verdicts_[read + 1] != nullptr) {
      visit(*verdicts_[read], *verdicts_[read + 1]);
    }
  }
}

void Verdicts::add_insert_samples(std::vector<InsertSample>& samples) const {
  for_each_mapped_pair([&](const Verdict& a, const Verdict& b) {
    if (const std::optional<InsertSample> sample = InsertSample::of(a, b))
      samples.push_back(*sample);
  });
}

void Verdicts::write(TextBuffer& text) {
  if (context_.options.format == Format::paf) return write_paf(context_, verdicts_, text);
  writer_.write(verdicts_, text);
}

Tally Verdicts::tally() const {
  Tally tally{verdicts_.size(), verdicts_.size() - std::ranges::count(verdicts_, nullptr)};
  tally.reads -= std::ranges::count_if(context_.reads(), &Read::is_absent);
  tally.lost_modifications = writer_.lost_modifications();
  for_each_mapped_pair([&](const Verdict& a, const Verdict& b) {
    if (context_.library(a.placement.read).is_proper(a.placement, b.placement)) tally.proper += 2;
  });
  return tally;
}

}  // namespace gpualign
