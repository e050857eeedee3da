#pragma once

#include <atomic>
#include <future>

#include "align/files/output_file.hpp"

namespace gpualign {

/// A pipe whose data a background thread copies to an OutputFile, for a library that writes to a
/// descriptor by itself. Writes to the pipe never fail, even after the output has failed. That is
/// needed because htslib's threads lose the cause of a failure, and may not stop after one.
class OutputPipe {
 public:
  /// `output` must outlive this object.
  explicit OutputPipe(OutputFile& output);

  /// Returns the write end of the pipe. Call it once. `finish` and the destructor block until that
  /// descriptor is closed.
  Descriptor take_inlet() { return std::move(inlet_); }

  /// Discards all further data, so that nothing more reaches the output.
  void cut() { cut_ = true; }

  /// Both throw if the output has failed. `finish` first waits until all data has been copied.
  void check() const;
  void finish();

 private:
  void carry(int outlet, OutputFile& output);

  std::exception_ptr failure_;
  std::atomic<bool> failed_ = false;
  std::atomic<bool> cut_ = false;
  std::future<void> carrier_;
  Descriptor inlet_;
};

}  // namespace gpualign
