#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "align/output/sorting/run_file.hpp"

namespace gpualign {

/// Sorts any amount of items by their keys, stably, in bounded memory. Whenever the items fill the
/// memory, they are sorted and written to a temporary file as a run. The runs are merged at the
/// end.
class ExternalSort {
 public:
  static constexpr int kKeyBits = 38;
  static constexpr std::uint64_t kMaxKey = (std::uint64_t{1} << kKeyBits) - 1;

  ExternalSort(std::size_t memory, std::filesystem::path temp)
      : memory_(memory), temp_(std::move(temp)) {}

  /// The number of items that have been added.
  std::uint64_t size() const { return in_runs_ + keys_.size(); }

  /// Copies the bytes.
  void add(std::uint64_t key, std::string_view bytes);

  /// Call it after the last `add`, and before `next`.
  void finish();

  /// Returns the next item, whose bytes are valid until the next call, or nullopt after the last.
  std::optional<SortedItem> next();

 private:
  static constexpr int kIndexBits = 64 - kKeyBits;

  void sort_held();
  SortedItem held(std::size_t rank) const;
  void write_run();

  const std::size_t memory_;
  const std::filesystem::path temp_;

  // The items in memory.
  std::vector<std::string> pages_;  ///< Each is filled only up to its capacity, so it never moves.
  std::vector<std::string_view> items_;
  std::vector<std::uint64_t> keys_;  ///< each above its item's index
  std::size_t held_bytes_ = 0;
  std::size_t next_rank_ = 0;

  std::uint64_t in_runs_ = 0;  ///< the number of items
  std::optional<RunFile> runs_;
};

}  // namespace gpualign
