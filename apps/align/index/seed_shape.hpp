// A seed is a k-mer with a purine and then a pyrimidine at its middle:
//
//   c c c c c | k k k k k k k k R Y k k k k k k k k | c c c c c
//    context                   core                    context
//
// RY is its own reverse complement, so both strands choose the same places: about a quarter of all,
// never two in a row, and found a word at a time with no hashing. The context tells the copies of a
// frequent core apart.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>

#include "align/hash.hpp"
#include "align/index/reference.hpp"

namespace gpualign {

struct SeedKey {
  std::uint64_t bits;  ///< the hash of the core, and below it the context
  bool flipped;        ///< they are those of the other strand
  bool usable;         ///< a core that is its own reverse complement has no strand
};

class SeedShape {
 public:
  static constexpr int kContext = 5;  ///< bases on each side
  static constexpr int kContextBits = 4 * kContext;
  static constexpr int kShortest = 12;
  static constexpr int kLongest = 18;
  static_assert(kLongest + 2 * kContext <= PackedBases::kWordBases);

  /// The shortest core that seldom matches such a reference by chance.
  explicit SeedShape(std::uint64_t reference_length) {
    constexpr std::uint64_t kCoresForEachBase = 256;
    while (length_ < kLongest && first_bases(length_) < kCoresForEachBase * reference_length) {
      length_ += 2;
    }
  }

  int length() const { return length_; }
  int key_bits() const { return 2 * length_ + kContextBits; }

  /// The start of the first core that lies within `interval`, or else its end.
  Position first_in(const PackedBases& bases, Interval interval) const {
    for (Position at = interval.begin; at + length_ <= interval.end; at += kStride) {
      if (const Word marks = marks_from(bases, at); marks != 0) {
        at += std::countr_zero(marks) / 2;
        return at + length_ <= interval.end ? at : interval.end;
      }
    }
    return interval.end;
  }

  /// Visits the start of every core that lies within `interval`, in order.
  template <class Visit>
  void for_each_in(const PackedBases& bases, Interval interval, Visit visit) const {
    const Position stop = interval.end - length_ + 1;
    for (Position at = interval.begin; at < stop; at += kStride) {
      const auto count = static_cast<int>(std::min<Position>(stop - at, kStride));
      for (Word marks = marks_from(bases, at) & first_bases(count); marks != 0;
           marks &= marks - 1) {
        visit(at + std::countr_zero(marks) / 2);
      }
    }
  }

  SeedKey key(const PackedBases& bases, Position start) const {
    const int span = length_ + 2 * kContext;
    const Word forward = bases.word(start - kContext) & first_bases(span);
    const Word reverse = reverse_complement(forward, span);
    const bool flipped = core_of(reverse) < core_of(forward);
    const Word word = flipped ? reverse : forward;
    const Word context =
        (word & first_bases(kContext)) << 2 * kContext | word >> 2 * (span - kContext);
    return {hash(core_of(word)) << kContextBits | context, flipped,
            core_of(reverse) != core_of(forward)};
  }

 private:
  static constexpr int kStride = PackedBases::kWordBases - 1;

  /// A bit for each of the next kStride places at which a core starts.
  Word marks_from(const PackedBases& bases, Position start) const {
    const Word middles = bases.word(start + length_ / 2 - 1);
    return ~middles & middles >> 2 & kLowBitOfEachBase & first_bases(kStride);
  }

  Word core_of(Word word) const { return word >> 2 * kContext & first_bases(length_); }

  /// One to one, so equal hashes mean equal cores. Its top bits depend on all the bases.
  std::uint64_t hash(Word core) const {
    return (core ^ core >> length_) * kGolden & first_bases(length_);
  }

  int length_ = kShortest;
};

}  // namespace gpualign
