// The names, letters and qualities of a batch's reads, for a stage on either device.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "align/batch/items.hpp"

namespace gpualign {

/// It owns nothing, and its arrays are in the memory of the device that runs the stage. Each field
/// is that of the `Read`.
struct ReadText {
  /// A part of `text`.
  struct Field {
    std::uint64_t first = 0;
    std::uint64_t size = 0;
  };
  struct Fields {
    Field name, letters, qualities, comment;
  };

  const char* text = nullptr;
  std::span<const Fields> fields;  ///< for each read

  constexpr std::string_view name(ReadIndex read) const { return at(fields[read].name); }
  constexpr std::string_view letters(ReadIndex read) const { return at(fields[read].letters); }
  constexpr std::string_view qualities(ReadIndex read) const { return at(fields[read].qualities); }
  constexpr std::string_view comment(ReadIndex read) const { return at(fields[read].comment); }

 private:
  constexpr std::string_view at(Field field) const { return {text + field.first, field.size}; }
};

}  // namespace gpualign
