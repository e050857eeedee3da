#pragma once

#include <span>
#include <vector>

#include "align/output/batch_records.hpp"
#include "align/search/items.hpp"
#include "align/search/request.hpp"
#include "align/search/targets.hpp"

namespace gpualign::search {

/// Targets of DNA, as the writers of SAM and PAF need them.
Database database_of(const Targets& targets);

/// A mapping quality needs the second best hit, so the search for records asks for at least two.
Request with_a_rival(Request request);

/// Writes a query's best hit as its primary record, and the rest as secondary ones.
class HitRecords {
 public:
  /// All must outlive it.
  HitRecords(const Database& database, const Options& options, const Request& request,
             std::string_view read_group)
      : request_(request), context_(database, options), records_(context_, read_group) {}

  /// The hits are those of a search `with_a_rival`. Only the ones that were requested are written.
  void write(const Reads& reads, std::span<const Query> queries, std::span<const Hit> hits,
             TextBuffer& text);

 private:
  std::vector<const Hit*> requested_of(std::span<const Hit> hits) const;
  Placement placement_of(const Hit& hit);

  const Request& request_;
  Context context_;
  BatchRecords records_;
  std::vector<AlignmentRecord> all_;
};

}  // namespace gpualign::search
