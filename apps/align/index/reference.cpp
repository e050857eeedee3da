#include "align/index/reference.hpp"

#include <utility>

namespace gpualign {

void add_ambiguous_runs(std::string_view letters, Position begin, std::vector<AmbiguousRun>& runs) {
  constexpr std::size_t kBlock = 128;
  for (std::size_t offset = 0; offset < letters.size(); offset += kBlock) {
    const std::string_view block = letters.substr(offset, kBlock);
    if (!has_ambiguous(block)) continue;
    for (Position at = begin + Position(offset); const char letter : block) {
      if (is_ambiguous(letter)) {
        if (runs.empty() || runs.back().span.end != at || runs.back().letter != letter)
          runs.push_back({{at, at}, letter});
        ++runs.back().span.end;
      }
      ++at;
    }
  }
}

Reference::Reference(std::vector<Contig> contigs, std::span<const std::uint8_t> packed,
                     std::vector<AmbiguousRun> ambiguous)
    : contigs_(std::move(contigs)),
      spans_(contigs_.size()),
      bases_(packed, contigs_.back().span.end),
      ambiguous_(std::move(ambiguous)) {
  std::ranges::transform(contigs_, spans_.begin(), &Contig::span);
  for (const Contig& contig : contigs_) {
    names_.add(contig.name);
    descriptions_.add(contig.description);
  }
  list_alts();
}

void Reference::add(std::string name, std::string_view letters, std::string description) {
  // The spacer before each contig. No 3-mer occurs in it twice, so it resembles no repeat that a
  // read might hold.
  constexpr std::string_view kFiller =
      "AAACAAGAATACCACGACTAGCAGGAGTATCATGATTCCCGCCTCGGCGTCTGCTTGGGTGTTT";
  static_assert(kFiller.size() == kSpacer);
  bases_.append(kFiller);
  const Position begin = bases_.size();
  bases_.append(letters);
  spans_.push_back({begin, bases_.size()});
  names_.add(name);
  descriptions_.add(description);
  contigs_.push_back({std::move(name), spans_.back(), false, std::move(description)});
  add_ambiguous_runs(letters, begin, ambiguous_);
  if (has_alts()) alts_.push_back(0);
}

void Reference::set_alts(const std::unordered_set<std::string>& names) {
  for (Contig& contig : contigs_) contig.alt = names.contains(contig.name);
  list_alts();
}

void Reference::list_alts() {
  alts_.resize(std::ranges::any_of(contigs_, &Contig::alt) ? contigs_.size() : 0);
  for (std::size_t i = 0; i < alts_.size(); ++i) alts_[i] = contigs_[i].alt ? 1 : 0;
}

void Reference::Texts::add(std::string_view text) {
  letters.insert(letters.end(), text.begin(), text.end());
  starts.push_back(letters.size());
}

std::vector<Interval> Reference::unambiguous_stretches() const {
  std::vector<Interval> stretches;
  for (const Contig& contig : contigs_) {
    Position begin = contig.span.begin;
    for (const AmbiguousRun& run : overlapping(ambiguous(), contig.span)) {
      if (begin < run.span.begin) stretches.push_back({begin, run.span.begin});
      begin = run.span.end;
    }
    if (begin < contig.span.end) stretches.push_back({begin, contig.span.end});
  }
  return stretches;
}

void Reference::letters(Position begin, std::span<char> text) const {
  bases_.view().unpack<'A', 'C', 'G', 'T'>(begin, text);
  const Interval all{begin, begin + std::ssize(text)};
  for (const AmbiguousRun& run : overlapping(ambiguous(), all)) {
    const Interval part = run.span.within(all);
    std::ranges::fill(text.subspan(part.begin - begin, part.length()), run.letter);
  }
}

}  // namespace gpualign
