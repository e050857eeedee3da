#pragma once

#include <atomic>
#include <cstdint>
#include <exception>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "align/files/descriptor.hpp"
#include "process/temporary_file.hpp"

namespace gpualign {

/// The program that reads the output has closed the pipe, as `head` does. The run ends without a
/// message. Thrown only where SIGPIPE is ignored, since the signal otherwise ends the process
/// first.
struct ClosedPipe : std::exception {
  const char* what() const noexcept override { return "the output pipe was closed"; }
};

/// Throws if `output` is one of `inputs` under any name. "-" means standard output for `output`,
/// and standard input among `inputs`.
void refuse_to_overwrite(const std::string& output, std::span<const std::string> inputs);

/// Unbuffered output that never leaves a failed run looking complete.
///
/// A regular file is written under a temporary name beside it, and takes its own name only in
/// commit(). Devices, pipes and descriptors such as /dev/stdout are written directly.
class OutputFile {
 public:
  /// "-" means standard output for `path`, and standard input among `inputs`. Throws if `path` is
  /// one of the inputs.
  OutputFile(const std::string& path, std::span<const std::string> inputs);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;

  /// The file's name in messages: its path, or "standard output".
  const std::string& name() const { return name_; }

  void write(std::string_view bytes);

  /// Whether `skip` and `write_at` may be used. Only a file under a temporary name may have gaps:
  /// after a failure or a signal, any other would stay behind with them.
  bool has_positions() const { return temporary_.has_value(); }

  /// Leaves a gap for `write_at` to fill, and returns its position.
  std::uint64_t skip(std::size_t bytes);

  /// Several threads may call it at once, and while another calls `write` or `skip`.
  void write_at(std::uint64_t position, std::string_view bytes);

  /// Closes the file and gives it its final name. Call it once. Throws if any write has failed.
  void commit();

 private:
  /// Throws with the cause in errno. The output can then never be committed.
  [[noreturn]] void fail();

  std::string name_;
  /// Nullopt if the output is written directly.
  std::optional<weft::process::TemporaryFile> temporary_;
  Descriptor descriptor_;
  std::atomic<int> error_ = 0;  ///< the errno of a call that has failed
};

}  // namespace gpualign
