// Which file a path stands for, however it is spelt.
#pragma once

#include <sys/types.h>

#include <filesystem>
#include <optional>
#include <string>

namespace gpualign {

/// The descriptor that a path such as /dev/fd/1 or /dev/stdout stands for.
std::optional<int> descriptor_named(const std::filesystem::path& path);

/// Follows links to a file that need not exist yet. It stops at a descriptor, because the file
/// behind /dev/stdout belongs to whoever redirected it.
std::filesystem::path follow_links(std::filesystem::path path);

/// Equal for all the names of one file, also before the file exists.
struct FileIdentity {
  dev_t device = 0;
  ino_t inode = 0;   ///< of the file, or if there is none yet, of its folder
  std::string name;  ///< in that folder; empty if the file exists
  bool is_socket = false;

  /// "-" stands for `standard_stream`. Nothing for a terminal or /dev/null, which any number of
  /// streams may share, nor for a path that leads nowhere.
  static std::optional<FileIdentity> of(const std::string& path, int standard_stream);

  bool operator==(const FileIdentity&) const = default;
};

/// The ending of a file's name in lower case, without its dot.
std::string ending_of(const std::filesystem::path& path);

/// Whether the name ends in .gz or .bgz.
bool has_gzip_name(const std::filesystem::path& path);

}  // namespace gpualign
