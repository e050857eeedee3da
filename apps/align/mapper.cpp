#include "align/mapper.hpp"

#include <algorithm>
#include <numeric>

namespace gpualign {

Mapper::Mapper(const Database& database, const Options& options, const weft::Design& design,
               const weft::Registry& kernels, std::string_view read_group)
    : context_(database, options),
      graph_(design, kernels, &context_),
      writer_(context_, read_group) {}

void Mapper::map(const ReadBatch& batch) {
  context_.load(batch.view());
  reads_.resize(batch.reads().size());
  std::iota(reads_.begin(), reads_.end(), ReadIndex{0});
  verdicts_.assign(reads_.size(), nullptr);
  for (const Verdict& verdict : graph_.run(reads_)) verdicts_[verdict.placement.read] = &verdict;
}

template <class Visit>
void Mapper::for_each_mapped_pair(Visit visit) const {
  if (!context_.paired()) return;
  for (std::size_t read = 0; read < verdicts_.size(); read += 2) {
    if (verdicts_[read] != nullptr && verdicts_[read + 1] != nullptr) {
      visit(*verdicts_[read], *verdicts_[read + 1]);
    }
  }
}

std::vector<Position> Mapper::insert_lengths() const {
  constexpr int kConfident = 20;
  std::vector<Position> lengths;
  for_each_mapped_pair([&](const Verdict& a, const Verdict& b) {
    const std::optional<Position> length = insert_between(a.placement, b.placement);
    if (length && std::min(a.quality, b.quality) >= kConfident) lengths.push_back(*length);
  });
  return lengths;
}

Tally Mapper::tally() const {
  Tally tally{verdicts_.size(), verdicts_.size() - std::ranges::count(verdicts_, nullptr)};
  for_each_mapped_pair([&](const Verdict& a, const Verdict& b) {
    if (context_.inserts.is_proper(a.placement, b.placement)) tally.proper += 2;
  });
  return tally;
}

}  // namespace gpualign
