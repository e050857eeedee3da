// Finds out which files a command changes.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <set>

namespace weft::tuner {

using Files = std::set<std::filesystem::path>;

struct FileStamp {
  std::uintmax_t size;
  std::filesystem::file_time_type modified;

  /// Returns nullopt unless the path is a regular file, or a link to one.
  static std::optional<FileStamp> of(const std::filesystem::path& file);

  bool operator==(const FileStamp&) const = default;
};

/// Runs `work`, and returns the files that were made, changed or removed meanwhile. It looks at the
/// `named` files, and at the first 20,000 under `folder` if that is not empty.
Files files_changed_by(const std::function<void()>& work, const Files& named,
                       const std::filesystem::path& folder = {});

}  // namespace weft::tuner
