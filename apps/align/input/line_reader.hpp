#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "align/input/input_file.hpp"

namespace gpualign {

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

  /// Starts searching each chunk for records, which `take_frame` returns. Call it before the second
  /// chunk is read, or the chunks that have been read ahead will have no frames.
  void frame(Framing framing);

  /// If a frame of `chunk()` begins at the next byte, consumes its text and returns it. Otherwise
  /// it returns null.
  const Frame* take_frame() {
    if (ahead().empty()) return nullptr;
    const std::size_t offset = chunk_->text().size() - unread_.size();
    while (!frames_.empty() && frames_.front().begin < offset) frames_ = frames_.subspan(1);
    if (frames_.empty() || frames_.front().begin != offset) return nullptr;
    skip(frames_.front().end - offset);
    return frames_.data();
  }

  /// Without this call, BGZF that lacks its end block is refused when its end is reached.
  void allow_missing_end_block() { needs_end_block_ = false; }

  /// Once the file has ended: whether its last byte was a newline.
  bool ended_with_newline() const { return last_byte_ == '\n'; }

  /// The fraction of the file that has been consumed, or nullopt if its size is unknown.
  std::optional<double> progress() const;

  const InputFile& file() const { return file_; }
  const std::shared_ptr<TextChunk>& chunk() const { return chunk_; }

 private:
  void refill();

  InputFile file_;
  std::size_t chunk_bytes_;
  Framing framing_;
  std::shared_ptr<TextChunk> chunk_;
  std::string_view unread_;        ///< The part of `chunk_` that has not been consumed.
  std::span<const Frame> frames_;  ///< The frames of `chunk_` that have not been skipped yet.
  bool ended_ = false;
  bool needs_end_block_ = true;
  char last_byte_ = '\n';
};

}  // namespace gpualign
