#pragma once

#include <filesystem>

#include "process/signals.hpp"

namespace weft::process {

/// An output file that is written under a temporary name beside `target`, and renamed to `target`
/// once it is complete. Until then, the destructor or a fatal signal removes it.
class TemporaryFile {
 public:
  explicit TemporaryFile(std::filesystem::path target);
  ~TemporaryFile();

  /// Creates the file. Returns a descriptor for the caller to close, or -1 with the cause in errno.
  /// If the target exists, the file gets its permissions and, where allowed, its owner and group.
  int create() const;

  /// Renames the file to the target. Returns false on failure, with the cause in errno.
  bool rename() const;

 private:
  const std::filesystem::path target_;
  const std::filesystem::path path_;
  const OnFatalSignal removal_;
};

}  // namespace weft::process
