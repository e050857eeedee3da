#pragma once

#include <algorithm>
#include <charconv>
#include <concepts>
#include <cstddef>
#include <limits>
#include <string>
#include <string_view>
#include <utility>

namespace gpualign {

/// Writes text into space that `TextBuffer::open` has reserved, with no bounds checks.
struct TextCursor {
  static constexpr std::size_t kMaxDigits = std::numeric_limits<std::int64_t>::digits10 + 2;

  char* at;

  TextCursor& operator<<(char letter) {
    *at++ = letter;
    return *this;
  }
  TextCursor& operator<<(std::string_view text) {
    at = std::ranges::copy(text, at).out;
    return *this;
  }
  TextCursor& operator<<(std::integral auto number) {
    at = std::to_chars(at, at + kMaxDigits, number).ptr;
    return *this;
  }
  char* skip(std::size_t count) { return std::exchange(at, at + count); }
};

/// A buffer to which text is appended a record at a time. `open` reserves space and returns a
/// cursor, and `close` keeps what the cursor wrote. `clear` keeps the capacity.
class TextBuffer {
 public:
  std::string_view text() const { return {bytes_.data(), size_}; }
  void clear() { size_ = 0; }

  TextCursor open(std::size_t max_bytes) {
    if (bytes_.size() < size_ + max_bytes) bytes_.resize((size_ + max_bytes) * 5 / 4);
    return {bytes_.data() + size_};
  }
  void close(TextCursor cursor) { size_ = cursor.at - bytes_.data(); }

 private:
  std::string bytes_;
  std::size_t size_ = 0;
};

}  // namespace gpualign
