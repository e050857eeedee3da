#pragma once

#include <random>

#include "align/search/stages.hpp"

namespace gpualign::search {

/// The workload on which the modules are checked and tuned: two random queries, and `size` targets
/// whose lengths are spread as in a database of proteins.
struct RandomSearch {
  std::mt19937_64 random;
  Request request;
  Targets targets;
  Scope context{request, targets};
  std::vector<Query> queries{context.criteria.query_of("random", sequence(60)),
                             context.criteria.query_of("random", sequence(180))};
  std::vector<NumberedQuery> items = context.criteria.numbered(queries);

  RandomSearch(const weft::sw::Scoring& scoring, std::size_t size, std::uint64_t seed)
      : random(seed), request{.scoring = scoring, .top = 50}, targets(database(size)) {}

 private:
  std::string sequence(double length) {
    const std::string alphabet = request.scoring.letters().substr(0, 20);
    std::string letters(static_cast<std::size_t>(length) + 1, 'A');
    for (char& letter : letters) letter = alphabet[random() % alphabet.size()];
    return letters;
  }

  Targets database(std::size_t size) {
    Targets all;
    while (all.titles.size() < size)
      all.add("random", sequence(std::lognormal_distribution(5.3, 0.7)(random)), request.scoring);
    return all;
  }
};

}  // namespace gpualign::search
