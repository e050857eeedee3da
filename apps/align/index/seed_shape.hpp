// A seed is a k-mer with a purine and then a pyrimidine at its middle:
//
//   c c c c c | k k k k k k k k R Y k k k k k k k k | c c c c c
//    context                   core                    context
//
// RY is its own reverse complement, so both strands choose the same places: about a quarter of all,
// never two in a row, and found a word at a time with no hashing. The context tells the copies of a
// frequent core apart.
//
// Sequence such as poly-A has no RY, so the index also holds spare seeds: the k-mers with no RY
// anywhere in their middle 12 bases. Of any 11 consecutive k-mers, at least one is then in the
// index. Only long reads and the thorough search look up spare seeds.
#pragma once

#include <algorithm>
#include <cstdint>

#include "align/index/hash.hpp"
#include "align/index/reference.hpp"

namespace gpualign {

struct SeedKey {
  std::uint64_t bits;  ///< the hash of the core, and below it the context
  bool flipped;        ///< `bits` was computed from the reverse complement
  bool palindrome;     ///< the core is its own reverse complement, and so matches both strands
};

class SeedShape {
 public:
  static constexpr int kContext = 5;  ///< bases on each side
  static constexpr int kContextBits = 4 * kContext;
  static constexpr int kShortest = 12;
  static constexpr int kLongest = 18;
  static_assert(kLongest + 2 * kContext <= PackedView::kWordBases);

  /// The maximum distance between the starts of two consecutive indexed k-mers.
  static constexpr int kLongestStep = kShortest - 1;

  SeedShape() = default;

  /// Chooses the shortest core that seldom matches a reference of this length by chance.
  explicit SeedShape(std::uint64_t reference_length) {
    constexpr std::uint64_t kCoresForEachBase = 256;
    while (length_ < kLongest && first_bases(length_) < kCoresForEachBase * reference_length) {
      length_ += 2;
    }
  }

  constexpr int length() const { return length_; }
  constexpr int length_with_context() const { return length_ + 2 * kContext; }
  constexpr int key_bits() const { return 2 * length_ + kContextBits; }

  /// The start of the first RY core that lies within `interval`, or `interval.end` if there is
  /// none.
  WEFT_PORTABLE Position first_in(PackedView bases, Interval interval) const {
    for (Position at = interval.begin; at + length_ <= interval.end; at += kStride) {
      if (const Word marks = marks_from(bases, at); marks != 0) {
        at += weft::trailing_zeros(marks) / 2;
        return at + length_ <= interval.end ? at : interval.end;
      }
    }
    return interval.end;
  }

  /// Visits the start of every RY core that lies within `interval`, in order.
  template <class Visit>
  WEFT_PORTABLE void for_each_in(PackedView bases, Interval interval, Visit visit) const {
    for_each_mark(interval, kStride, [&](Position at) { return marks_from(bases, at); }, visit);
  }

  /// Like for_each_in, but visits the spare seeds too.
  template <class Visit>
  WEFT_PORTABLE void for_each_indexed(PackedView bases, Interval interval, Visit visit) const {
    const auto marks = [&](Position at) { return indexed_marks(bases.word(at + to_middle())); };
    for_each_mark(interval, PackedView::kWordBases - kLongestStep, marks, visit);
  }

  /// The core that begins at `start`, with its context. The three members below take such a word.
  WEFT_PORTABLE Word word_at(PackedView bases, Position start) const {
    return bases.word(start - kContext) & first_bases(length_with_context());
  }

  constexpr bool is_indexed(Word word) const {
    return (indexed_marks(word >> 2 * (kContext + to_middle())) & 1) != 0;
  }

  WEFT_PORTABLE Word other_strand(Word word) const {
    return reverse_complement(word, length_with_context());
  }

  WEFT_PORTABLE SeedKey key(Word forward) const {
    const Word reverse = other_strand(forward);
    const bool flipped = core_of(reverse) < core_of(forward);
    const Word word = flipped ? reverse : forward;
    const Word context =
        (word & first_bases(kContext)) << 2 * kContext | word >> 2 * (kContext + length_);
    return {hash(core_of(word)) << kContextBits | context, flipped,
            core_of(reverse) == core_of(forward)};
  }

  WEFT_PORTABLE SeedKey key(PackedView bases, Position start) const {
    return key(word_at(bases, start));
  }

 private:
  static constexpr int kStride = PackedView::kWordBases - 1;

  /// The distance from the start of a core to the start of its middle 12 bases.
  constexpr int to_middle() const { return (length_ - kShortest) / 2; }

  /// A bit for each base that is a purine before a pyrimidine.
  static constexpr Word ry_marks(Word word) { return ~word & word >> 2 & kLowBitOfEachBase; }

  /// A bit for each of the next kStride places at which an RY core starts.
  WEFT_PORTABLE Word marks_from(PackedView bases, Position start) const {
    return ry_marks(bases.word(start + length_ / 2 - 1)) & first_bases(kStride);
  }

  /// A bit for each base that starts the middle 12 bases of an indexed core.
  static constexpr Word indexed_marks(Word word) {
    const Word ry = ry_marks(word);
    Word any_ry = 0;
    for (int step = 0; step < kLongestStep; ++step) any_ry |= ry >> 2 * step;
    return (ry >> 2 * (kLongestStep / 2) | ~any_ry) & kLowBitOfEachBase;
  }

  template <class Marks, class Visit>
  WEFT_PORTABLE void for_each_mark(Interval interval, int stride, Marks marks_at,
                                   Visit visit) const {
    const Position stop = interval.end - length_ + 1;
    for (Position at = interval.begin; at < stop; at += stride) {
      const auto count = static_cast<int>(std::min<Position>(stop - at, stride));
      for (Word marks = marks_at(at) & first_bases(count); marks != 0; marks &= marks - 1)
        visit(at + weft::trailing_zeros(marks) / 2);
    }
  }

  constexpr Word core_of(Word word) const { return word >> 2 * kContext & first_bases(length_); }

  /// The hash is one to one, so equal hashes mean equal cores. Its top bits depend on all the
  /// bases.
  constexpr std::uint64_t hash(Word core) const {
    return (core ^ core >> length_) * kGolden & first_bases(length_);
  }

  int length_ = kShortest;
};

}  // namespace gpualign
