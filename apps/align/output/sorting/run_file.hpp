#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "align/files/scratch_file.hpp"

namespace gpualign {

struct SortedItem {
  std::uint64_t key;
  std::uint64_t number;  ///< of the items that were added before it
  std::string_view bytes;
};

/// A temporary file of sorted runs, each a series of compressed blocks of items.
class RunFile {
 public:
  explicit RunFile(const std::filesystem::path& temp)
      : file_("the records do not fit in --memory", temp) {}

  /// Compresses the items on the threads of the current oneTBB arena. They must be sorted by key,
  /// and then by number.
  void add_run(std::size_t count, const std::function<SortedItem(std::size_t)>& item_at);

  /// Call it after the last run. Merging holds one block of each run in memory.
  void start_merging();

  /// Returns the next item of all runs, whose bytes are valid until the next call.
  std::optional<SortedItem> next();

 private:
  struct Run {
    std::uint64_t position;  ///< of its next block
    std::uint64_t end;
    std::string block{};
    std::string_view unread{};  ///< of the block
    SortedItem item{};
  };

  /// Moves a run on to its next item, and puts it in the heap unless it has ended.
  void advance(Run& run);

  ScratchFile file_;
  std::uint64_t file_bytes_ = 0;
  std::vector<Run> runs_;
  std::vector<Run*> heap_;
  Run* latest_ = nullptr;  ///< the run of the item that `next` returned last
};

}  // namespace gpualign
