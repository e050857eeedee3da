#include "align/index/reference.hpp"

#include <utility>

namespace gpualign {
namespace {

/// The spacer before each contig. No 3-mer occurs in it twice, so it resembles no repeat that a
/// read might hold.
constexpr std::string_view kFiller =
    "AAACAAGAATACCACGACTAGCAGGAGTATCATGATTCCCGCCTCGGCGTCTGCTTGGGTGTTT";
static_assert(kFiller.size() == Reference::kSpacer);

/// The part of `text` that `interval` covers, where `text` starts at position `begin`.
template <class T>
std::span<T> part_of(std::span<T> text, Position begin, Interval interval) {
  const Interval part = interval.within({begin, begin + std::ssize(text)});
  return text.subspan(part.begin - begin, part.length());
}

}  // namespace

Reference::Reference(std::vector<Contig> contigs, std::span<const std::uint8_t> packed,
                     std::vector<AmbiguousRun> ambiguous)
    : contigs_(std::move(contigs)),
      spans_(contigs_.size()),
      bases_(packed, contigs_.back().span.end),
      ambiguous_(std::move(ambiguous)),
      has_alts_(std::ranges::any_of(contigs_, &Contig::alt)) {
  std::ranges::transform(contigs_, spans_.begin(), &Contig::span);
}

void Reference::add(std::string name, std::string_view letters) {
  bases_.append(kFiller);
  const Position begin = bases_.size();
  bases_.append(letters);
  spans_.push_back({begin, bases_.size()});
  contigs_.push_back({std::move(name), spans_.back()});

  constexpr std::size_t kBlock = 1024;
  for (std::size_t offset = 0; offset < letters.size(); offset += kBlock) {
    const std::string_view block = letters.substr(offset, kBlock);
    if (has_ambiguous(block)) note_ambiguous(block, begin + Position(offset));
  }
}

void Reference::set_alts(const std::unordered_set<std::string>& names) {
  for (Contig& contig : contigs_) contig.alt = names.contains(contig.name);
  has_alts_ = std::ranges::any_of(contigs_, &Contig::alt);
}

void Reference::note_ambiguous(std::string_view letters, Position begin) {
  for (Position at = begin; const char letter : letters) {
    if (is_ambiguous(letter)) {
      const bool goes_on = !ambiguous_.empty() && ambiguous_.back().span.end == at &&
                           ambiguous_.back().letter == letter;
      if (!goes_on) ambiguous_.push_back({{at, at}, letter});
      ++ambiguous_.back().span.end;
    }
    ++at;
  }
}

ContigIndex Reference::contig_at(Position position) const {
  const auto span = std::ranges::upper_bound(spans_, position, {}, &Interval::end);
  return static_cast<ContigIndex>(span - spans_.begin());
}

std::span<const AmbiguousRun> Reference::ambiguous_in(Interval interval) const {
  const auto first = std::ranges::partition_point(
      ambiguous_, [&](const AmbiguousRun& run) { return run.span.end <= interval.begin; });
  return {first, std::find_if(first, ambiguous_.end(), [&](const AmbiguousRun& run) {
            return run.span.begin >= interval.end;
          })};
}

std::vector<Interval> Reference::unambiguous_stretches() const {
  std::vector<Interval> stretches;
  for (const Contig& contig : contigs_) {
    Position begin = contig.span.begin;
    for (const AmbiguousRun& run : ambiguous_in(contig.span)) {
      if (begin < run.span.begin) stretches.push_back({begin, run.span.begin});
      begin = run.span.end;
    }
    if (begin < contig.span.end) stretches.push_back({begin, contig.span.end});
  }
  return stretches;
}

void Reference::letters(Position begin, std::span<char> text) const {
  bases_.letters(begin, text);
  for (const AmbiguousRun& run : ambiguous_in({begin, begin + std::ssize(text)})) {
    std::ranges::fill(part_of(text, begin, run.span), run.letter);
  }
}

void Reference::symbols(Position begin, std::span<weft::sw::Symbol> text) const {
  bases_.symbols(begin, text);
  for (const AmbiguousRun& run : ambiguous_in({begin, begin + std::ssize(text)})) {
    std::ranges::fill(part_of(text, begin, run.span), weft::sw::Scoring::kAmbiguousBase);
  }
}

}  // namespace gpualign
