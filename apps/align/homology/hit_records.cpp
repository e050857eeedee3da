#include "align/homology/hit_records.hpp"

#include "align/rules/search.hpp"

namespace gpualign::homology {

Database database_of(const Targets& targets) {
  Reference reference;
  for (std::size_t i = 0; i < targets.titles.size(); ++i)
    reference.add(std::string(first_word(targets.titles[i])), targets.letters[i]);
  return {std::move(reference), true};
}

void HitRecords::write(const Reads& queries, std::span<const Hit> hits, TextBuffer& text) {
  context_.load(queries);
  all_.clear();
  while (!hits.empty()) {
    const auto end = std::ranges::upper_bound(hits, hits.front().parent, {}, &Hit::parent);
    const std::span<const Hit> others(hits.begin() + 1, end);
    const int rival = others.empty() ? 0 : others.front().alignment.score;
    all_.push_back(with_quality({placement_of(hits.front()), rival}, context_));
    all_.back().others = static_cast<std::uint32_t>(others.size());
    for (const Hit& other : others) all_.push_back({placement_of(other)});
    hits = {end, hits.end()};
  }
  verdicts_.assign(all_);
  verdicts_.write(text);
}

Placement HitRecords::placement_of(const Hit& hit) {
  const weft::sw::Alignment& alignment = hit.alignment;
  const Position start = context_.reference().spans()[hit.target].begin;
  std::vector<weft::sw::CigarRun>& cigars = context_.cigars;
  cigars.insert(cigars.end(), alignment.cigar.begin(), alignment.cigar.end());
  return {.read = hit.parent,
          .span = {start + alignment.target_begin, start + alignment.target_end},
          .contig = hit.target,
          .begin = static_cast<std::int32_t>(alignment.query_begin),
          .end = static_cast<std::int32_t>(alignment.query_end),
          .score = alignment.score,
          .first_run = static_cast<std::uint32_t>(cigars.size() - alignment.cigar.size()),
          .runs = static_cast<std::uint32_t>(alignment.cigar.size()),
          .reverse = hit.reverse};
}

}  // namespace gpualign::homology
