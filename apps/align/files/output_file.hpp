#pragma once

#include <exception>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "align/files/descriptor.hpp"
#include "process/temporary_file.hpp"

namespace gpualign {

/// The reader of the output has gone, as `head` does. The run ends without a message.
/// Thrown only where SIGPIPE is ignored, since the signal otherwise ends the process first.
struct ClosedPipe : std::exception {
  const char* what() const noexcept override { return "the output pipe was closed"; }
};

/// Throws if `output` is one of `inputs` by any name. "-" is standard output, or standard input.
void refuse_to_overwrite(const std::string& output, std::span<const std::string> inputs);

/// Unbuffered output that never leaves a failed run looking complete.
///
/// A regular file is written under a temporary name beside it, and takes its own name only in
/// commit(). Devices, pipes and descriptors such as /dev/stdout are written directly.
class OutputFile {
 public:
  /// "-" is standard output, and among `inputs` standard input. Refuses to overwrite an input.
  OutputFile(const std::string& path, std::span<const std::string> inputs);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;

  /// What messages call the file: its path, unless it is standard output.
  const std::string& name() const { return name_; }

  void write(std::string_view bytes);

  /// Ends the output. Call it once; it fails if any write did.
  void commit();

 private:
  /// Throws with the cause in errno. The output can then never be committed.
  [[noreturn]] void fail();

  std::string name_;
  std::optional<weft::process::TemporaryFile> temporary_;  ///< unless it is written directly
  Descriptor descriptor_;
};

}  // namespace gpualign
