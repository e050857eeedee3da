#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "align/files/scratch_file.hpp"

namespace gpualign {

/// A FIFO queue of bytes, for data that was read ahead from a pipe. It holds about `memory_bytes`
/// in memory, and the rest in an unlinked file in $TMPDIR.
class Backlog {
 public:
  explicit Backlog(std::size_t memory_bytes) : memory_bytes_(memory_bytes) {}

  std::uint64_t size() const { return in_memory_ + (file_end_ - file_begin_); }

  void push(std::string_view bytes);

  /// Moves some of the oldest bytes to `buffer`, and returns how many. The queue must not be empty.
  std::size_t pop(std::span<char> buffer);

 private:
  std::size_t memory_bytes_;
  std::deque<std::string> chunks_;  ///< the bytes in memory, all older than those in the file
  std::size_t in_memory_ = 0;
  std::optional<ScratchFile> file_;
  off_t file_begin_ = 0;
  off_t file_end_ = 0;
};

}  // namespace gpualign
