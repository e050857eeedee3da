#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <string_view>

namespace weft {

/// A string literal as a template argument.
template <std::size_t kSize>
struct Name {
  std::array<char, kSize> text{};

  constexpr Name(const char (&literal)[kSize]) { std::copy_n(literal, kSize, text.begin()); }
  // For nvcc, which passes a Name to g++ in this form.
  constexpr Name(std::array<char, kSize> letters) : text(letters) {}
  constexpr std::string_view view() const { return {text.data(), kSize - 1}; }
};

}  // namespace weft
