#include "align/input/bam_tags.hpp"

#include <array>
#include <charconv>
#include <cstdint>
#include <limits>
#include <span>

#include <weft/core/error.hpp>

#include "align/input/tag_kinds.hpp"

namespace gpualign {
namespace {

/// Takes tags off the front of a record's bytes, and appends each as text.
class TagFormatter {
 public:
  TagFormatter(std::string_view bytes, std::string& text) : bytes_(bytes), text_(text) {}

  bool done() const { return bytes_.empty(); }

  void append_tag() {
    text_ += take_bytes(2);
    const char type = take<char>();
    const bool is_integer = std::string_view("cCsSiI").find(type) != std::string_view::npos;
    text_ += {':', is_integer ? 'i' : type, ':'};
    switch (type) {
      case 'A': text_ += take<char>(); break;
      case 'H':
      case 'Z': append_string(); break;
      case 'B': append_array(); break;
      default: append_number(type);
    }
  }

 private:
  using Digits = std::array<char, 32>;

  [[noreturn]] static void refuse() { throw weft::Error("its tags are damaged"); }

  std::string_view take_bytes(std::size_t count) {
    if (count > bytes_.size()) refuse();
    const std::string_view front = bytes_.substr(0, count);
    bytes_.remove_prefix(count);
    return front;
  }

  template <class T>
  T take() {
    T value{};
    take_bytes(sizeof value).copy(reinterpret_cast<char*>(&value), sizeof value);
    return value;
  }

  void append_string() {
    text_ += take_bytes(bytes_.find('\0'));
    take<char>();
  }

  void append_array() {
    const char type = take<char>();
    text_ += type;
    for (auto left = take<std::uint32_t>(); left > 0; --left) {
      text_ += ',';
      append_number(type);
    }
  }

  void append_number(char type) {
    switch (type) {
      case 'c': return append(take<std::int8_t>());
      case 'C': return append(take<std::uint8_t>());
      case 's': return append(take<std::int16_t>());
      case 'S': return append(take<std::uint16_t>());
      case 'i': return append(take<std::int32_t>());
      case 'I': return append(take<std::uint32_t>());
      case 'f': return append_float(take<float>());
      case 'd': return append(take<double>());  // htslib's own type, which SAM lacks
      default: refuse();
    }
  }

  void append(auto number) {
    Digits digits;
    text_.append(digits.data(), std::to_chars(digits.begin(), digits.end(), number).ptr);
  }

  // htslib reads a float as a double and then rounds it again. In rare cases, such as 7.038531e-26,
  // that changes the shortest decimal of a float, but it never changes one of nine digits.
  void append_float(float number) {
    constexpr auto kFormat = std::chars_format::general;
    constexpr int kSafeDigits = std::numeric_limits<float>::max_digits10;
    Digits digits;
    char* end = std::to_chars(digits.begin(), digits.end(), number, kFormat).ptr;
    double read_back = 0;
    std::from_chars(digits.data(), end, read_back);
    if (static_cast<float>(read_back) != number)
      end = std::to_chars(digits.begin(), digits.end(), number, kFormat, kSafeDigits).ptr;
    text_.append(digits.data(), end);
  }

  std::string_view bytes_;
  std::string& text_;
};

}  // namespace

void append_bam_tags(std::string_view bytes, std::size_t read_length, bool reverse,
                     std::string& text) {
  for (TagFormatter formatter(bytes, text); !formatter.done();) {
    const std::size_t start = (text += '\t').size();
    formatter.append_tag();
    const std::string_view tag = std::string_view(text).substr(start);
    if (tag.find('\t') != std::string_view::npos) {
      // SAM cannot hold a tab in a tag, and the pieces could be mistaken for other tags.
      text.resize(start - 1);
    } else if (reverse) {
      const TagKind kind = kind_of_tag(tag, read_length);
      if (follows_the_strand(kind)) reverse_tag_value(kind, std::span(text).last(read_length));
    }
  }
}

}  // namespace gpualign
