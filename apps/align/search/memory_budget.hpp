#pragma once

#include <algorithm>
#include <cstddef>
#include <filesystem>

namespace gpualign::search {

/// How a search divides the memory that it may use among its threads and their needs.
class MemoryBudget {
 public:
  /// A search must not have more threads than its memory has room for, at this much each.
  static constexpr std::size_t kMinBytesForAThread = std::size_t{128} << 20;

  /// `temp` is the folder for a database that does not fit, or empty for the system's.
  explicit MemoryBudget(std::size_t bytes = 8 * kMinBytesForAThread, std::size_t threads = 1,
                        std::filesystem::path temp = {})
      : threads_(threads),
        eighth_((std::max(bytes / threads, kMinBytesForAThread) - kFixedBytes) / 8),
        temp_(std::move(temp)) {}

  std::size_t threads() const { return threads_; }
  const std::filesystem::path& temp() const { return temp_; }

  /// For one thread's part of a database that does not fit whole.
  std::size_t for_a_part() const { return 3 * eighth_; }
  std::size_t for_the_whole_database() const { return threads_ * for_a_part(); }

  /// For one thread's table of seeds, and as much again for the pairs that pass its filter.
  std::size_t for_a_filter() const { return eighth_; }

  /// For the hits of one thread's batch, and the text of its two batches.
  std::size_t for_hits() const { return 3 * eighth_; }

 private:
  /// For the program itself, and for a thread's traceback.
  static constexpr std::size_t kFixedBytes = std::size_t{64} << 20;

  std::size_t threads_;
  std::size_t eighth_;
  std::filesystem::path temp_;
};

}  // namespace gpualign::search
