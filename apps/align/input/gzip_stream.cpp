#include "align/input/gzip_stream.hpp"

#include <algorithm>
#include <optional>

namespace gpualign {
namespace {

/// An upper bound on the size of a gzip member's header.
constexpr std::size_t kHeaderBytes = 8 << 10;

}  // namespace

weft::Error damaged_gzip(const std::string& file) {
  return weft::Error("{}: the compressed data is cut short or damaged", file);
}

void GzipStream::fill(TextChunk& chunk, std::size_t bytes, const ReadStored& read) {
  const std::span<char> text = chunk.resize(bytes);
  std::size_t filled = 0;
  while (filled < text.size()) {
    if (unread_.size() < kHeaderBytes && !ended_) top_up(read);
    const bool starved = unread_.empty();
    if (inflater_.is_between_members()) {
      if (starved) break;
      // Tapes and some archivers pad with zeros. But zeros before BGZF's end block mean that blocks
      // were lost.
      if (unread_.front() == '\0' && !inflater_.lacks_end_block()) {
        unread_ = unread_.subspan(1);
        continue;
      }
    }
    const std::optional<std::size_t> count = inflater_.inflate(unread_, text.subspan(filled));
    if (!count || (starved && *count == 0 && !inflater_.is_between_members()))
      throw damaged_gzip(file_);
    filled += *count;
  }
  chunk.resize(filled);
  chunk.stored_end = position_ - unread_.size();
  chunk.lacks_end_block = inflater_.lacks_end_block();
}

void GzipStream::top_up(const ReadStored& read) {
  const std::size_t held = unread_.size();
  std::copy(unread_.begin(), unread_.end(), stored_.begin());
  const std::size_t count = read(std::span(stored_).subspan(held));
  unread_ = std::span(stored_).first(held + count);
  position_ += count;
  ended_ = unread_.size() < stored_.size();
}

}  // namespace gpualign
