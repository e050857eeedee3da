#include "align/verdicts.hpp"

#include <algorithm>

namespace gpualign {

void Verdicts::assign(std::span<const Verdict> all) {
  all_ = all;
  verdicts_.assign(context_.reads().size(), nullptr);
  for (const Verdict& verdict : all) verdicts_[verdict.placement.read] = &verdict;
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

std::vector<Position> Verdicts::insert_lengths() const {
  constexpr int kConfident = 20;
  std::vector<Position> lengths;
  for_each_mapped_pair([&](const Verdict& a, const Verdict& b) {
    const std::optional<Position> length = insert_between(a.placement, b.placement);
    if (length && std::min(a.quality, b.quality) >= kConfident) lengths.push_back(*length);
  });
  return lengths;
}

Tally Verdicts::tally() const {
  Tally tally{verdicts_.size(), verdicts_.size() - std::ranges::count(verdicts_, nullptr)};
  for_each_mapped_pair([&](const Verdict& a, const Verdict& b) {
    if (context_.inserts.is_proper(a.placement, b.placement)) tally.proper += 2;
  });
  return tally;
}

}  // namespace gpualign
