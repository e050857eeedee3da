// Writes the hits of a DNA search as SAM or PAF records.
#pragma once

#include "align/output/batch_records.hpp"
#include "align/search/query_search.hpp"

namespace gpualign::search {

/// Returns the request with at least two targets and two hits on each, because a mapping quality
/// needs the second best hit.
Request with_a_rival(Request request);

/// Writes each query's best hit as its primary record, and the rest as secondary ones. The search
/// must have run under `with_a_rival(request)`. Only the hits within `request`'s limits are
/// written.
void write_records(const QueryHits& found, const Request& request, const Database& database,
                   const Options& options, std::string_view read_group, TextBuffer& text);

}  // namespace gpualign::search
