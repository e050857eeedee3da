#pragma once

#include <filesystem>

#include "process/signals.hpp"

namespace weft::process {

/// A file that is written beside `target`, and takes its name once it is complete. Until then, the
/// destructor or a fatal signal removes it.
class TemporaryFile {
 public:
  explicit TemporaryFile(std::filesystem::path target);
  ~TemporaryFile();

  /// Returns a descriptor for the caller to close, or -1 with the cause in errno. If the target
  /// exists, the file gets its permissions, and as far as is allowed its owner and group.
  int create() const;

  /// False, with the cause in errno, if it fails.
  bool rename() const;

 private:
  const std::filesystem::path target_;
  const std::filesystem::path path_;
  const OnFatalSignal removal_;
};

}  // namespace weft::process
