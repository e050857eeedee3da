// The modules of top_hits.design. A query is scored against every target, its best targets are
// kept, and only those are aligned.
#pragma once

#include <weft/core/registry.hpp>

#include "align/search/criteria.hpp"
#include "align/search/items.hpp"
#include "align/search/request.hpp"
#include "align/search/targets.hpp"
#include "align/search/tiling.hpp"

namespace gpualign::search {

inline constexpr const char* kBuiltInDesign = "built-in:top_hits.design";

/// The read-only state that the modules share. The request and the targets must outlive it.
struct Scope {
  const Request& request;
  const Targets& targets;
  Criteria criteria{request, targets};
  Tiling tiling{request.scoring, criteria.significance()};
};

/// Registers the modules' kernels. Their graph takes a `NumberedQuery` for each query, and emits
/// `Hit`s, ordered by query, then by target from the best down, and then by score.
void add_kernels(weft::Registry& registry);

}  // namespace gpualign::search
