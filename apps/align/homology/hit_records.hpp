#pragma once

#include <span>
#include <vector>

#include "align/homology/stages.hpp"
#include "align/verdicts.hpp"

namespace gpualign::homology {

/// Targets of DNA, as the writers of SAM and PAF need them.
Database database_of(const Targets& targets);

/// Writes a query's best hit as its primary record, and the rest as secondary ones.
class HitRecords {
 public:
  /// All must outlive it.
  HitRecords(const Database& database, const Options& options, std::string_view read_group)
      : context_(database, options), verdicts_(context_, read_group) {}

  /// The hits go by query, and then from the best down.
  void write(const Reads& queries, std::span<const Hit> hits, TextBuffer& text);

 private:
  Placement placement_of(const Hit& hit);

  Context context_;
  Verdicts verdicts_;
  std::vector<Verdict> all_;
};

}  // namespace gpualign::homology
