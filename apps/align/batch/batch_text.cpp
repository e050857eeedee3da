#include "align/batch/batch_text.hpp"

#include <array>
#include <cstddef>

namespace gpualign {
namespace {

TextPlace place_of(const RawRead& read, std::size_t piece, const char* piece_start) {
  const auto from_title = [&](std::string_view field) {
    return static_cast<std::uint32_t>(field.data() - read.title.data());
  };
  return {.title = static_cast<std::uint64_t>(read.title.data() - piece_start),
          .piece = static_cast<std::uint32_t>(piece),
          .title_size = static_cast<std::uint32_t>(read.title.size()),
          .bases = read.is_absent() ? TextPlace::kNone : from_title(read.bases),
          .qualities = read.qualities.empty() ? TextPlace::kNone : from_title(read.qualities)};
}

}  // namespace

void BatchText::clear() {
  copies_.clear();
  framed_.clear();
  places_.clear();
}

void BatchText::assign(const RawReads& reads) {
  clear();
  struct OpenPiece {
    const TextChunk* chunk = nullptr;
    std::size_t index = 0;  ///< in `framed_`
  };
  std::array<OpenPiece, 2> of_file;
  for (std::size_t file = 0; const RawRead& read : reads.all) {
    OpenPiece& open = of_file[reads.paired() ? file++ % 2 : 0];
    // The records of other shards lie between those of one, and need not be sent.
    if (read.chunk == nullptr || reads.stride > 1) {
      add_copy(read);
      continue;
    }
    if (read.chunk != open.chunk) {
      open = {read.chunk, framed_.size()};
      framed_.emplace_back(read.title);
    }
    std::span<const char>& piece = framed_[open.index];
    const std::string_view last = read.qualities.empty() ? read.bases : read.qualities;
    piece = {piece.data(), last.data() + last.size()};
    places_.push_back(place_of(read, 1 + open.index, piece.data()));
  }
}

void BatchText::assign(std::span<const Read> reads) {
  clear();
  for (const Read& read : reads) add_copy({.title = read.name, .qualities = read.qualities});
}

void BatchText::add_copy(const RawRead& read) {
  const std::size_t start = copies_.size();
  ((copies_ += read.title) += read.bases) += read.qualities;
  const std::string_view all = std::string_view(copies_).substr(start);
  const RawRead copy{all.substr(0, read.title.size()),
                     all.substr(read.title.size(), read.bases.size()),
                     all.substr(read.title.size() + read.bases.size()), read.record};
  places_.push_back(place_of(copy, 0, copies_.data()));
}

}  // namespace gpualign
