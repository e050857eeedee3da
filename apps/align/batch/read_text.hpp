// The text of a batch's reads, for a stage on either device. These views own nothing, and their
// arrays are in the memory of the device that runs the stage.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <span>
#include <string_view>

#include "align/batch/batch_view.hpp"

namespace gpualign {

/// Where the fields of a record lie in one of the pieces of a batch's text.
struct TextPlace {
  static constexpr std::uint32_t kNone = UINT32_MAX;

  std::uint64_t title;  ///< from the start of the piece
  std::uint32_t piece;
  std::uint32_t title_size;
  std::uint32_t bases;      ///< from the title; kNone for an absent mate
  std::uint32_t qualities;  ///< from the title; kNone if the read has none
};

/// The fields of each RawRead.
struct RawText {
  std::span<const char* const> pieces;
  std::span<const TextPlace> places;
  std::span<const Position> starts;  ///< see BatchView

  constexpr bool is_absent(ReadIndex read) const { return places[read].bases == TextPlace::kNone; }

  constexpr std::string_view title(ReadIndex read) const {
    return {pieces[places[read].piece] + places[read].title, places[read].title_size};
  }
  constexpr std::string_view bases(ReadIndex read) const { return field(read, places[read].bases); }
  constexpr std::string_view qualities(ReadIndex read) const {
    return field(read, places[read].qualities);
  }

  constexpr std::size_t length(ReadIndex read) const { return starts[read + 1] - starts[read]; }

 private:
  constexpr std::string_view field(ReadIndex read, std::uint32_t offset) const {
    if (offset == TextPlace::kNone) return {};
    return {title(read).data() + offset, length(read)};
  }
};

/// The fields of each parsed Read, apart from its comment.
class ReadText {
 public:
  /// `letters` are the normalised bases of all reads, end to end. `raw` need have no bases.
  ReadText(RawText raw, const char* letters, std::span<const ReadFacts> facts)
      : raw_(raw), letters_(letters), facts_(facts) {}

  constexpr std::string_view name(ReadIndex read) const {
    std::string_view title = raw_.title(read);
    title.remove_suffix(title.size() - facts_[read].name_size);
    return title;
  }
  constexpr std::string_view letters(ReadIndex read) const {
    return {letters_ + raw_.starts[read], raw_.length(read)};
  }
  constexpr std::string_view qualities(ReadIndex read) const { return raw_.qualities(read); }

 private:
  RawText raw_;
  const char* letters_;
  std::span<const ReadFacts> facts_;
};

WEFT_PORTABLE inline std::uint64_t hash_of_name(std::string_view name) {
  std::uint64_t hash = 0;
  for (std::size_t at = 0; at < name.size(); at += sizeof hash) {
    std::uint64_t bytes = 0;
    std::memcpy(&bytes, name.data() + at, std::min(sizeof bytes, name.size() - at));
    hash = hash_with(hash, bytes);
  }
  return hash;
}

}  // namespace gpualign
