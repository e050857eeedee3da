#pragma once

#include <exception>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>

#include "align/io/descriptor.hpp"

namespace gpualign {

/// The reader of the output has gone, as `head` does. It is no fault: end the run quietly.
/// Thrown only where SIGPIPE is ignored, since the signal otherwise ends the process first.
struct ClosedPipe : std::exception {
  const char* what() const noexcept override { return "the output pipe was closed"; }
};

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
  ~OutputFile();

  void write(std::string_view bytes);

  /// Ends the output. Call it once; it fails if any write did.
  void commit();

 private:
  /// Throws with the cause in errno. The output can then never be committed.
  [[noreturn]] void fail();
  void open_temporary(const std::filesystem::path& target);

  std::string name_;
  Descriptor descriptor_;
  std::filesystem::path target_;
  std::filesystem::path temporary_;  ///< Empty when writing directly, and once committed.
};

}  // namespace gpualign
