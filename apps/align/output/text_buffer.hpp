#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

#include <weft/core/portable.hpp>

namespace gpualign {

/// Writes text or binary data into space that has been reserved, with no bounds checks. It works on
/// either device.
struct TextCursor {
  /// The maximum length of a number in decimal, with its sign.
  static constexpr std::size_t kMaxDigits = 20;

  char* at;

  constexpr TextCursor& operator<<(char letter) {
    *at++ = letter;
    return *this;
  }
  WEFT_PORTABLE TextCursor& operator<<(std::string_view text) {
    if (!text.empty()) std::memcpy(skip(text.size()), text.data(), text.size());
    return *this;
  }
  /// For a string literal. A GPU cannot make a string_view of one, since that calls strlen.
  template <std::size_t kSize>
  WEFT_PORTABLE TextCursor& operator<<(const char (&literal)[kSize]) {
    std::memcpy(skip(kSize - 1), literal, kSize - 1);
    return *this;
  }
  template <std::integral Number>
  constexpr TextCursor& operator<<(Number number) {
    auto magnitude = static_cast<std::uint64_t>(number);
    if constexpr (std::is_signed_v<Number>) {
      if (number < 0) {
        *at++ = '-';
        magnitude = -magnitude;
      }
    }
    if (magnitude < 10) return *this << static_cast<char>('0' + magnitude);
    at = put_digits(at, magnitude);
    return *this;
  }

  /// Writes the bytes of a number, with the lowest first.
  template <class Number>
  WEFT_PORTABLE TextCursor& put_binary(std::type_identity_t<Number> number) {
    std::memcpy(skip(sizeof number), &number, sizeof number);
    return *this;
  }

  /// Returns the place of `count` bytes, for the caller to write.
  constexpr char* skip(std::size_t count) { return (at += count) - count; }

 private:
  /// The number is at least 10. Returns the end of its digits.
  [[gnu::noinline]] static constexpr char* put_digits(char* first, std::uint64_t number) {
    if (number < 1000) {  // as most numbers in a record are
      const auto small = static_cast<std::uint32_t>(number);
      if (small >= 100) *first++ = static_cast<char>('0' + small / 100);
      first[0] = static_cast<char>('0' + small / 10 % 10);
      first[1] = static_cast<char>('0' + small % 10);
      return first + 2;
    }
    char* end = first + 4;
    const std::uint64_t tens = number / 10;
    for (std::uint64_t bound = 1000; bound <= tens; bound *= 10) ++end;
    for (char* digit = end; digit != first; number /= 10)
      *--digit = static_cast<char>('0' + number % 10);
    return end;
  }
};

/// A buffer to which text or BAM is appended a record at a time. `open` reserves space and returns
/// a cursor, and `close` keeps what the cursor wrote. `clear` keeps the capacity.
class TextBuffer {
 public:
  std::string_view text() const {
    return owner_ ? shared_ : std::string_view(bytes_.data(), size_);
  }

  void clear() {
    size_ = 0;
    owner_.reset();
  }

  /// Is null unless the text is in shared memory, and not in `memory()`.
  const std::shared_ptr<const void>& owner() const { return owner_; }

  /// The memory that starts with the text. After exchanging it for another, call `clear`.
  std::string& memory() { return bytes_; }

  TextCursor open(std::size_t max_bytes) {
    if (owner_) copy_shared();
    if (bytes_.size() < size_ + max_bytes) bytes_.resize((size_ + max_bytes) * 5 / 4);
    return {bytes_.data() + size_};
  }
  void close(TextCursor cursor) { size_ = cursor.at - bytes_.data(); }
  void append(std::string_view bytes) { close(open(bytes.size()) << bytes); }

  /// The same, but if the bytes have an owner, they are copied only if other text joins them.
  void append(std::string_view bytes, std::shared_ptr<const void> owner) {
    if (!owner || !text().empty()) return append(bytes);
    shared_ = bytes;
    owner_ = std::move(owner);
  }

 private:
  [[gnu::cold]] void copy_shared() {
    size_ = bytes_.assign(shared_).size();
    owner_.reset();
  }

  std::string_view shared_;
  std::shared_ptr<const void> owner_;  ///< of `shared_`
  std::string bytes_;
  std::size_t size_ = 0;
};

}  // namespace gpualign
