#include "align/search/request.hpp"

#include <utility>

#include "align/search/significance.hpp"

namespace gpualign::search {

Request request_with_defaults(weft::sw::Scoring scoring, std::optional<int> max_targets,
                              std::optional<int> max_hsps, std::optional<double> max_evalue) {
  Request request{.scoring = std::move(scoring), .most_expected = max_evalue};
  request.top = max_targets.value_or(500);
  if (max_hsps) request.most_hits_on_a_target = *max_hsps;
  if (!max_targets && !max_evalue && Significance::of(request.scoring)) request.most_expected = 10;
  return request;
}

}  // namespace gpualign::search
