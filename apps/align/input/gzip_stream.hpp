#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include <weft/core/error.hpp>

#include "align/input/inflater.hpp"
#include "align/input/text_chunk.hpp"

namespace gpualign {

weft::Error damaged_gzip(const std::string& file);

/// Inflates the gzip members of a file one after another, from some member to the file's end.
class GzipStream {
 public:
  /// Fills the buffer with the file's next bytes, unless the file ends first. Returns their number.
  using ReadStored = std::function<std::size_t(std::span<char>)>;

  /// `position` is that of the first member in the file.
  GzipStream(std::string file, std::uint64_t position)
      : file_(std::move(file)), position_(position) {}

  /// Gives the chunk the next `bytes` of text, or all that is left.
  void fill(TextChunk& chunk, std::size_t bytes, const ReadStored& read);

 private:
  void top_up(const ReadStored& read);

  std::string file_;
  std::uint64_t position_;  ///< of the end of `unread_` in the file
  std::vector<char> stored_ = std::vector<char>(kStoredBufferBytes);
  std::span<char> unread_;  ///< the part of `stored_` that has not been consumed
  bool ended_ = false;
  Inflater inflater_;
};

}  // namespace gpualign
