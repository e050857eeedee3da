#pragma once

#include <cstddef>
#include <cstdint>
#include <random>
#include <string>
#include <vector>

#include "align/search/scope.hpp"

namespace gpualign::search {

/// The workload on which the modules are checked and tuned: two random queries, and `size` targets
/// whose lengths are spread as in a database of proteins. A few targets hold part of a query.
class RandomSearch {
  std::mt19937_64 random_;
  const Request request_;
  const std::vector<std::string> letters_{sequence(60), sequence(180)};

 public:
  RandomSearch(const weft::sw::Scoring& scoring, Sensitivity sensitivity, std::size_t size,
               std::uint64_t seed);

  const Search search;
  const Scope context{search, search.store.part(0)};
  std::vector<Query> queries;
  std::vector<NumberedQuery> items;

 private:
  std::string sequence(double length);
  Targets database(std::size_t size);
};

}  // namespace gpualign::search
