// Builds the arrays of spaced_seeds.hpp on the host.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include <weft/core/ragged.hpp>

#include "align/search/filters/spaced_seeds.hpp"
#include "align/search/scope.hpp"

namespace gpualign::search {

class PaddedSequences {
 public:
  /// `no_group` is one of PaddedView's two.
  PaddedSequences(const weft::sw::Scoring& scoring, std::uint8_t no_group);

  /// Makes room for this much, beyond the padding.
  void reserve(std::size_t sequences, std::size_t residues);
  void add(weft::sw::Sequence sequence);

  PaddedView view() const { return {symbols_, groups_, starts_, owners_}; }

 private:
  void pad();

  std::array<std::uint8_t, SeedTests::kRow> group_of_{};
  std::vector<weft::sw::Symbol> symbols_;
  std::vector<std::uint8_t> groups_;
  std::vector<std::uint32_t> starts_;
  std::vector<std::uint32_t> owners_;
};

/// The targets of a volume at these places. They are numbered from 0.
PaddedSequences padded_targets(const Volume& volume, Range places,
                               const weft::sw::Scoring& scoring);

/// The seeds of a group of queries, for every shape.
class QuerySeeds {
 public:
  /// The most memory for one residue of a query, while the seeds are sorted or afterwards.
  static constexpr std::size_t kBytesForAResidue = 64 + 24 * kSeedShapes.size();

  QuerySeeds(std::span<const NumberedQuery> group, const Scope& scope);

  std::size_t shapes() const { return tables_.size(); }
  SeedBuckets buckets(std::size_t shape) const;
  SeedTests tests_against(const PaddedView& targets) const {
    return {queries_.view(), targets, min_scores_, scores_, drop_off_};
  }

 private:
  struct Table {
    GroupWord mask;
    int slot_shift;
    std::vector<std::uint8_t> used_slots;
    std::vector<std::uint32_t> starts;
    std::vector<QuerySeed> seeds;
  };

  std::vector<std::uint64_t> sorted_seeds(std::size_t shape,
                                          std::span<const std::size_t> shapes) const;
  Table table_of(GroupWord mask, std::span<const std::uint64_t> sorted) const;

  PaddedSequences queries_;
  std::vector<int> min_scores_;
  std::vector<std::int8_t> scores_;
  int drop_off_;
  std::vector<Table> tables_;
};

}  // namespace gpualign::search
