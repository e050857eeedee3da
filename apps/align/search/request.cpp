#include "align/search/request.hpp"

#include <utility>

#include "align/search/significance.hpp"

namespace gpualign::search {

Request request_with_defaults(weft::sw::Scoring scoring, std::optional<int> max_targets,
                              std::optional<int> max_hsps, std::optional<double> max_evalue) {
  Request request{.scoring = std::move(scoring), .max_evalue = max_evalue};
  request.top = max_targets.value_or(500);
  if (max_hsps) request.max_hsps = *max_hsps;
  if (!max_targets && !max_evalue && Significance::of(request.scoring)) request.max_evalue = 10;
  return request;
}

}  // namespace gpualign::search
