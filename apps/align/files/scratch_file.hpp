#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <utility>

#include "align/files/descriptor.hpp"

namespace gpualign {

/// A file for data that does not fit in memory. It has no name in its folder, so it disappears
/// however the process ends.
class ScratchFile {
 public:
  /// `reason` says why the file is needed, and starts the message of any failure. An empty `folder`
  /// means $TMPDIR, or else /tmp.
  explicit ScratchFile(std::string reason, std::filesystem::path folder = {});

  int descriptor() const { return descriptor_.number(); }
  void append(std::string_view bytes);

  /// Gives up the file, for reading.
  Descriptor release() && { return std::move(descriptor_); }

  /// Throws with the cause in errno.
  [[noreturn]] void fail() const;

 private:
  std::string reason_;
  std::filesystem::path folder_;
  Descriptor descriptor_;
};

}  // namespace gpualign
