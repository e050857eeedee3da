// The kernels and the designs of a database search.
#pragma once

#include <optional>
#include <string>

#include <weft/core/design.hpp>
#include <weft/core/registry.hpp>

#include "align/search/request.hpp"

namespace gpualign::search {

/// Registers the modules' kernels. Their graph takes a `NumberedQuery` for each query or frame, and
/// emits hits, ordered by query, then by target from the best down, and then by score.
void add_kernels(weft::Registry& registry);

/// Lets those kernels run on a GPU. Only a build with CUDA defines it.
void add_gpu_forms(weft::Registry& registry);

/// The name of the shipped design file for a request.
std::string built_in_design(const Request& request);

/// A design never changes an answer, but a filter does. So this throws if the design has a filter
/// for another kind of search, or lacks the one that the request asks for.
void check_filter(const weft::Design& design, const Request& request);

}  // namespace gpualign::search
