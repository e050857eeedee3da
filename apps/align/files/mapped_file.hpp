#pragma once

#include <sys/stat.h>

#include <array>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "align/files/descriptor.hpp"
#include "process/signals.hpp"

namespace gpualign {

/// A file that is mapped read-only into memory. Processes that map one file share its pages.
///
/// If another program writes to the file, the memory changes too. So call `expect_unchanged`, which
/// throws if the file has changed, after using the memory and before trusting the result. If such a
/// change crashes the program first, the signal handler prints the same message. Removing the file,
/// or renaming another over it, does no harm.
class MappedFile {
 public:
  explicit MappedFile(const std::string& path);

  std::string_view bytes() const { return {static_cast<const char*>(memory_.get()), size()}; }
  const std::shared_ptr<void>& memory() const { return memory_; }

  void expect_unchanged() const;

 private:
  using Start = std::array<char, 64>;

  std::size_t size() const { return status_.st_size; }
  Start read_start() const;
  bool has_changed() const;

  std::string message_;
  Descriptor descriptor_;
  struct stat status_{};
  /// The file's first bytes when it was mapped. A copy over the file may keep the old size and
  /// time, but an index has its checksum here, so the change still shows.
  Start start_{};
  std::shared_ptr<void> memory_;
  std::optional<weft::process::OnFatalSignal> explanation_;
};

}  // namespace gpualign
