#pragma once

#include <cstddef>
#include <cstdint>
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

  const std::filesystem::path& folder() const { return folder_; }
  int descriptor() const { return descriptor_.number(); }
  void append(std::string_view bytes);
  std::string read(std::uint64_t position, std::size_t bytes) const;
  std::string contents() const;

  /// A path by which a library in this process can open the file.
  std::string path() const { return "/proc/self/fd/" + std::to_string(descriptor()); }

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
