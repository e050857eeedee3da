// Finds records in a piece of a file's text, with no knowledge of what comes before the piece.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

namespace gpualign {

constexpr bool is_space(char byte) {
  return byte == ' ' || byte == '\t' || byte == '\r' || byte == '\n';
}

/// Where a record whose bases are on one line lies in the text. Its title follows its first byte.
struct Frame {
  std::uint32_t begin;
  std::uint32_t title_size;
  std::uint32_t bases;
  std::uint32_t length;
  std::uint32_t qualities;  ///< unused in FASTA
  std::uint32_t end;
};

/// The records to look for.
struct Framing {
  char marker = '\0';  ///< the first byte of a record: '@', '>', or zero to find none
  std::size_t max_bases = 0;
};

/// Fills `frames`, in the order of the text. A frame is a guess, since a line of qualities can look
/// like a title. But if a record does start at a frame's `begin`, then reading it line by line
/// would give exactly the frame's fields.
void find_frames(std::string_view text, Framing framing, std::vector<Frame>& frames);

}  // namespace gpualign
