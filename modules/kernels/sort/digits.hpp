// To sort keys with values, each key is packed into a word, above its index in the batch. No two
// words are equal, so the sort is stable, and the indexes then say where each value goes. A key too
// long to share a word with its index is cut into digits, and sorted in one round for each digit,
// from the least significant.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>

namespace weft::sort {

class Digits {
 public:
  /// Plans the digits of `count` keys that differ only in the bits set in `varying`.
  Digits(std::uint64_t varying, std::size_t count)
      : place_bits_(static_cast<int>(std::bit_width(count))),
        shift_(std::countr_zero(varying)),
        end_(static_cast<int>(std::bit_width(varying))) {}

  bool done() const { return shift_ >= end_; }
  void advance() { shift_ += 64 - place_bits_; }

  /// Whether words of 32 bits are enough, which sort twice as fast.
  bool are_narrow() const { return end_ - shift_ + place_bits_ <= 32; }

  template <class Word>
  constexpr Word pack(std::uint64_t key, std::size_t place) const {
    return static_cast<Word>(key >> shift_ << place_bits_ | place);
  }
  constexpr std::size_t place(std::uint64_t word) const {
    return word & ((std::uint64_t{1} << place_bits_) - 1);
  }

 private:
  int place_bits_;
  int shift_;
  int end_;
};

}  // namespace weft::sort
