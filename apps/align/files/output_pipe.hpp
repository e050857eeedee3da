#pragma once

#include <atomic>
#include <future>

#include "align/files/output_file.hpp"

namespace gpualign {

/// A pipe to an output, for a library that writes to a descriptor by itself. Its writes never fail:
/// htslib's threads lose the cause of a failure, and cannot be relied on to stop after one.
class OutputPipe {
 public:
  /// The output must outlive it.
  explicit OutputPipe(OutputFile& output);

  /// Call it once. The descriptor must be closed before `finish`, or the destructor, can return.
  Descriptor take_inlet() { return std::move(inlet_); }

  /// Nothing more reaches the output.
  void cut() { cut_ = true; }

  /// Both throw if the output has failed. `finish` first waits for all that was written.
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
