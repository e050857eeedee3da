// Writes the hits of a DNA search as SAM or PAF records.
#pragma once

#include <span>
#include <vector>

#include "align/output/batch_records.hpp"
#include "align/search/items.hpp"
#include "align/search/request.hpp"
#include "align/search/targets.hpp"

namespace gpualign::search {

/// Converts DNA targets to the `Database` that the SAM and PAF writers need.
Database database_of(const Targets& targets);

/// Returns the request with at least two targets and two hits on each, because a mapping quality
/// needs the second best hit.
Request with_a_rival(Request request);

/// Writes a query's best hit as its primary record, and the rest as secondary ones.
class HitRecords {
 public:
  /// All the arguments must outlive this object.
  HitRecords(const Database& database, const Options& options, const Request& request,
             std::string_view read_group)
      : request_(request), context_(database, options), records_(context_, read_group) {}

  /// `hits` must come from a request that `with_a_rival` returned. Only the hits within the
  /// original request's limits are written.
  void write(const Reads& reads, std::span<const Query> queries, std::span<const Hit> hits,
             TextBuffer& text);

 private:
  std::vector<const Hit*> requested_of(std::span<const Hit> hits) const;
  Placement placement_of(const Hit& hit);

  const Request& request_;
  weft::ColumnStore columns_;
  Context context_;
  BatchRecords records_;
  std::vector<AlignmentRecord> all_;
};

}  // namespace gpualign::search
