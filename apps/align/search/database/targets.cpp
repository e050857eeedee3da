#include "align/search/database/targets.hpp"

#include <algorithm>
#include <array>
#include <iterator>

#include "align/search/alphabets.hpp"
#include "align/search/base_bias.hpp"

namespace gpualign::search {

Volume::Volume(VolumeText text, std::uint32_t first_number, const weft::sw::Scoring& scoring)
    : first_number_(first_number),
      indexes_(std::move(text.indexes)),
      places_(indexes_.size()),
      titles_(std::move(text.titles)),
      symbols_(std::move(text.letters)),
      alphabet_(scoring.letters()) {
  for (std::uint32_t place = 0; place < indexes_.size(); ++place) {
    places_[indexes_[place]] = place;
    starts_.push_back(starts_.back() + text.lengths[place]);
    title_starts_.push_back(titles_.find('\n', title_starts_.back()) + 1);
  }
  by_length_ = {symbols_, starts_};
  encode_in_place(scoring);
  for (std::size_t place = 0; scoring.is_dna() && place < by_length_.size(); ++place)
    at_contents_.push_back(at_content_of(by_length_[place]));
}

void Volume::encode_in_place(const weft::sw::Scoring& scoring) {
  constexpr weft::sw::Symbol kOther = 0xFF;
  std::array<weft::sw::Symbol, 256> symbol_of{};
  symbol_of.fill(kOther);
  for (weft::sw::Symbol symbol = 0; const unsigned char letter : alphabet_)
    symbol_of[letter] = symbol++;
  const std::span<std::uint8_t> bytes = symbols_;
  for (std::uint8_t& byte : bytes) {
    if (const weft::sw::Symbol symbol = symbol_of[byte]; symbol != kOther) [[likely]] {
      byte = symbol;
      continue;
    }
    const auto& [at, letter] = other_letters_.emplace_back(&byte - bytes.data(), byte);
    const std::size_t place = std::ranges::upper_bound(starts_, at) - starts_.begin() - 1;
    byte = encode(title(number_at(place)), {&letter, 1}, scoring).front();
  }
}

Target Volume::operator[](std::uint32_t number) const {
  const std::uint32_t place = places_[number - first_number_];
  return at_contents_.empty() ? Target{by_length_[place]}
                              : Target{by_length_[place], at_contents_[place]};
}

std::string_view Volume::title(std::uint32_t number) const {
  const std::size_t* const start = &title_starts_[number - first_number_];
  return std::string_view(titles_).substr(start[0], start[1] - start[0] - 1);
}

std::string Volume::letters(std::uint32_t number, Range range) const {
  const std::size_t first = starts_[places_[number - first_number_]] + range.begin;
  std::string text(range.size(), ' ');
  std::ranges::transform(std::span(symbols_).subspan(first, text.size()), text.begin(),
                         [&](weft::sw::Symbol symbol) { return alphabet_[symbol]; });
  for (auto other = std::ranges::lower_bound(other_letters_, std::pair(first, '\0'));
       other != other_letters_.end() && other->first < first + text.size(); ++other) {
    text[other->first - first] = other->second;
  }
  return text;
}

void Targets::add(VolumeText text, const weft::sw::Scoring& scoring) {
  const std::size_t earlier = lengths_.size();
  size_ += text.size();
  lengths_.resize(size_.targets);
  for (std::size_t place = 0; place < text.lengths.size(); ++place)
    lengths_[earlier + text.indexes[place]] = text.lengths[place];
  volumes_.emplace_back(std::move(text), static_cast<std::uint32_t>(first_number_ + earlier),
                        scoring);
}

const Volume& Targets::volume_of(std::uint32_t number) const {
  return *std::prev(std::ranges::upper_bound(volumes_, number, {}, &Volume::first_number));
}

}  // namespace gpualign::search
