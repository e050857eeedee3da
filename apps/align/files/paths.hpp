// Finds out which file a path names, however the path is spelt, and what its extension is.
#pragma once

#include <sys/types.h>

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace gpualign {

/// The file descriptor that a path such as /dev/fd/1 or /dev/stdout names, or nullopt for an
/// ordinary path.
std::optional<int> descriptor_named(const std::filesystem::path& path);

/// Follows symbolic links to a file that need not exist yet. It stops at a descriptor, because the
/// file behind /dev/stdout belongs to whoever redirected it.
std::filesystem::path follow_links(std::filesystem::path path);

/// Identifies a file. All paths of one file give equal identities, even before the file exists.
struct FileIdentity {
  dev_t device = 0;
  ino_t inode = 0;   ///< the file's inode, or its folder's if the file does not exist yet
  std::string name;  ///< the file's name in that folder; empty if the file exists
  bool is_socket = false;

  /// "-" means the descriptor `standard_stream`. Returns nullopt for a character device such as a
  /// terminal or /dev/null, which any number of streams may share, and for a path whose folder does
  /// not exist.
  static std::optional<FileIdentity> of(const std::string& path, int standard_stream);

  bool operator==(const FileIdentity&) const = default;
};

/// Whether the path names a regular file by a name of its own, and not as "-" or /dev/stdin do. It
/// can then be read more than once.
bool is_plain_file(const std::string& path);

/// Whether the path names a regular file whose first bytes are `signature`.
bool starts_with(const std::string& path, std::string_view signature);

/// The extension of a file's name, in lower case, without its dot.
std::string ending_of(const std::filesystem::path& path);

/// Whether the name ends in .gz or .bgz.
bool has_gzip_name(const std::filesystem::path& path);

}  // namespace gpualign
