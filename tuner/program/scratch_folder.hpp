#pragma once

#include <filesystem>

#include "process/signals.hpp"

namespace weft::tuner {

/// A private folder under $TMPDIR. The destructor or a fatal signal removes it, with all it holds.
class ScratchFolder {
 public:
  ScratchFolder();
  ~ScratchFolder();

  const std::filesystem::path& path() const { return path_; }

 private:
  const std::filesystem::path path_;
  const process::OnFatalSignal removal_;
};

}  // namespace weft::tuner
