#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <span>
#include <string>
#include <string_view>

#include "align/files/descriptor.hpp"

namespace gpualign {

/// A queue of bytes. What does not fit in its memory goes to a file without a name, in $TMPDIR.
class Backlog {
 public:
  explicit Backlog(std::size_t memory_bytes) : memory_bytes_(memory_bytes) {}

  std::uint64_t size() const { return in_memory_ + (file_end_ - file_begin_); }

  void push(std::string_view bytes);

  /// Moves some of the oldest bytes to `buffer`, and returns how many. It must not be empty.
  std::size_t pop(std::span<char> buffer);

 private:
  std::size_t memory_bytes_;
  std::deque<std::string> chunks_;  ///< All are older than what the file holds.
  std::size_t in_memory_ = 0;
  Descriptor file_;
  off_t file_begin_ = 0;
  off_t file_end_ = 0;
};

}  // namespace gpualign
