#include "align/input/bgzf_blocks.hpp"

#include <cstdint>
#include <cstring>
#include <optional>
#include <span>
#include <string_view>

#include "align/input/gzip_stream.hpp"

namespace gpualign {
namespace {

constexpr std::size_t kBgzfHeaderBytes = 18;
constexpr std::size_t kGzipTrailerBytes = 8;
constexpr std::size_t kMaxBlockBytes = 1 << 16;  ///< of a block, and of its text

/// The little-endian number that ends at `end`.
template <class T>
std::size_t number_before(const std::string& bytes, std::size_t end) {
  T number = 0;
  std::memcpy(&number, &bytes[end - sizeof number], sizeof number);
  return number;
}

}  // namespace

bool take_bgzf_blocks(RawInput& input, std::size_t bytes, TextChunk& chunk) {
  std::string& packed = chunk.packed;
  packed.clear();
  const auto read_up_to = [&](std::size_t end) {
    if (const std::size_t held = packed.size(); held < end) {
      packed.resize(end + kStoredBufferBytes);
      packed.resize(held + input.fill(std::span(packed).subspan(held)));
    }
    return packed.size() >= end;
  };
  std::size_t taken = 0;
  std::size_t text = 0;
  const auto take_block = [&] {
    const auto from = [&](std::size_t at) { return std::string_view(packed).substr(at); };
    if (!read_up_to(taken + kBgzfHeaderBytes) || !Inflater::is_bgzf(from(taken))) return false;
    const std::size_t size = number_before<std::uint16_t>(packed, taken + kBgzfHeaderBytes) + 1;
    taken += size;
    if (size < kBgzfHeaderBytes + kGzipTrailerBytes ||
        !read_up_to(taken + Inflater::kSignature.size()) ||
        !from(taken).starts_with(Inflater::kSignature)) {
      return false;
    }
    const std::size_t own_text = number_before<std::uint32_t>(packed, taken);
    text += own_text;
    // The second limit keeps a long series of empty blocks from filling the memory.
    return own_text <= kMaxBlockBytes && taken <= 2 * (text + kMaxBlockBytes);
  };
  while (text < bytes) {
    if (take_block()) continue;
    input.put_back(packed);
    return false;
  }
  input.put_back(std::string_view(packed).substr(taken));
  packed.resize(taken);
  chunk.resize(text);
  chunk.stored_end = input.position();
  return true;
}

void inflate_bgzf_blocks(TextChunk& chunk, const std::string& file) {
  std::span<char> text = chunk.resize(chunk.text().size());
  Inflater inflater;
  for (std::span<char> packed = chunk.packed; !packed.empty();) {
    const std::optional<std::size_t> count = inflater.inflate(packed, text);
    if (!count || !inflater.is_between_members()) throw damaged_gzip(file);
    text = text.subspan(*count);
  }
  if (!text.empty()) throw damaged_gzip(file);
}

}  // namespace gpualign
