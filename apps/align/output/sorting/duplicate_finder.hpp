#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "align/output/sorting/duplicate_metrics.hpp"
#include "align/output/sorting/external_sort.hpp"
#include "align/output/sorting/signature.hpp"

namespace gpualign {

/// Finds the duplicates among a stream of records, library by library. It sorts their signatures to
/// bring equal ones together, so it needs no particular order, and only two bits for each record.
class DuplicateFinder {
 public:
  enum class Verdict : std::uint8_t { original, duplicate, optical };

  /// What `add` needs of a batch of records.
  struct Signatures {
    std::vector<std::pair<Signature, std::string_view>> named;  ///< numbered within the batch
    std::vector<DuplicateCounts> counts;
  };

  /// The header's read groups give the libraries. Reads with no LB make up one more.
  DuplicateFinder(std::string_view header, int optical_distance, std::size_t memory,
                  std::filesystem::path temp);

  /// The records of a read or a pair must be together. Any number of threads may call it at once.
  void sign(std::string_view bam_records, Signatures& signatures) const;

  /// Call it for each batch in order, while its records are still valid.
  void add(const Signatures& signatures, std::uint64_t first_record);

  /// Call it after the last batch, and before the two below.
  void finish(std::uint64_t records);

  Verdict verdict_on(std::uint64_t record) const {
    if (!is_duplicate_[record]) return Verdict::original;
    return is_optical_[record] ? Verdict::optical : Verdict::duplicate;
  }

  const std::vector<DuplicateCounts>& counts() const { return counts_; }

 private:
  struct Read {
    Signature signature;
    std::string name;
  };

  std::uint32_t library_of(const BamRecord& record) const;
  void judge(std::span<Read> reads);
  void judge_place(std::span<const Read> reads);
  void mark_all_but_first(std::span<const Read> copies);
  void mark_optical(std::span<const Read> copies);
  void mark(const Signature& duplicate);

  const int optical_distance_;
  std::map<std::string, std::uint32_t, std::less<>> library_of_group_;
  std::vector<DuplicateCounts> counts_{{"Unknown Library"}};
  std::optional<ExternalSort> signatures_;
  std::vector<bool> is_duplicate_;
  std::vector<bool> is_optical_;
};

}  // namespace gpualign
