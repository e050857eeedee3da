#include "align/search/random_search.hpp"

#include <utility>

namespace gpualign::search {

RandomSearch::RandomSearch(const weft::sw::Scoring& scoring, Sensitivity sensitivity,
                           std::size_t size, std::uint64_t seed)
    : random_(seed),
      request_{.scoring = scoring, .top = 50, .sensitivity = sensitivity},
      search{request_, {database(size), request_}} {
  for (const std::string& letters : letters_) search.criteria.add_query("random", letters, queries);
  items = search.criteria.numbered(queries);
}

std::string RandomSearch::sequence(double length) {
  const weft::sw::Scoring& scoring = request_.scoring;
  const std::string alphabet = scoring.letters().substr(0, scoring.is_dna() ? 4 : 20);
  std::string letters(static_cast<std::size_t>(length) + 1, 'A');
  for (char& letter : letters) letter = alphabet[random_() % alphabet.size()];
  return letters;
}

Targets RandomSearch::database(std::size_t size) {
  constexpr std::size_t kRelatedOneIn = 100;
  Targets targets;
  VolumeCutter cutter([&](VolumeText volume) { targets.add(std::move(volume), request_.scoring); });
  for (std::size_t i = 0; i < size; ++i) {
    std::string letters = sequence(std::lognormal_distribution(5.3, 0.7)(random_));
    if (i % kRelatedOneIn < letters_.size()) letters += letters_[i % kRelatedOneIn].substr(10, 40);
    cutter.add("random", letters);
  }
  cutter.cut();
  return targets;
}

}  // namespace gpualign::search
