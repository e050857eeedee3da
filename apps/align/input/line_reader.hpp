#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "align/input/input_file.hpp"

namespace gpualign {

constexpr bool is_space(char byte) {
  return byte == ' ' || byte == '\t' || byte == '\r' || byte == '\n';
}

/// Cuts a file into lines, dropping a UTF-8 byte-order mark, line ends and trailing blanks.
/// A line may be longer than the buffer.
class LineReader {
 public:
  LineReader(InputFile file, std::size_t buffer_bytes);

  /// Returns the buffered text that has not been consumed, which is empty only at the end of the
  /// file. At the start of the file it is long enough to hold any file type's signature.
  std::string_view ahead() {
    if (unread_.empty()) refill();
    return unread_;
  }

  /// The next byte, or nullopt at the end of the file.
  std::optional<char> peek() {
    if (ahead().empty()) return std::nullopt;
    return unread_.front();
  }

  /// Consumes bytes that peek() or ahead() has returned.
  void skip(std::size_t bytes = 1) { unread_.remove_prefix(bytes); }

  /// Consumes blanks and line ends.
  void skip_space();

  /// Appends the rest of the line to `text`. Gives up early, returning false, on a line of more
  /// than `max_bytes`.
  [[nodiscard]] bool append_line(std::string& text, std::size_t max_bytes);

  /// Without this call, BGZF that lacks its end block is refused when its end is reached.
  void allow_missing_end_block() { needs_end_block_ = false; }

  /// Once the file has ended: whether its last byte was a newline.
  bool ended_with_newline() const { return last_byte_ == '\n'; }

  const InputFile& file() const { return file_; }

 private:
  void refill();

  InputFile file_;
  std::vector<char> buffer_;
  std::string_view unread_;  ///< The part of `buffer_` that has not been consumed.
  bool ended_ = false;
  bool needs_end_block_ = true;
  char last_byte_ = '\n';
};

}  // namespace gpualign
