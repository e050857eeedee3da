// Cuts the seeds of the thorough search from a stretch of a read: every k-mer of a kind that the
// index holds, and inexact seeds if errors may have spoilt all the exact ones.
#pragma once

#include <algorithm>

#include "align/batch/stage.hpp"
#include "align/seeding/hit_enumeration.hpp"

namespace gpualign {

template <class Emit>
class ThoroughSeedCutter {
 public:
  WEFT_PORTABLE ThoroughSeedCutter(const BatchView& batch, ReadIndex read, Emit& emit)
      : batch_(batch),
        shape_(batch.shape),
        read_(read),
        strand_(batch.forward_strand(read)),
        ambiguous_(overlapping(batch.bases.ambiguous, strand_)),
        emit_(emit) {}

  WEFT_PORTABLE void cut(const UncertainRegion& region) {
    const Interval stretch{strand_.begin + region.begin, strand_.begin + region.end};
    emit_exact(stretch);
    if (region.few_seeds) emit_substitutions(stretch);
    if (stretch == strand_) emit_overhangs();
  }

 private:
  /// Each seed is looked up both with its context and without.
  WEFT_PORTABLE void emit_exact(Interval stretch) {
    shape_.for_each_indexed(batch_.bases, stretch, [&](Position at) {
      if (ambiguous_in(at, shape_.length()) > 0) return;
      const Word word = shape_.word_at(batch_.bases, at);
      emit_seed(at, word, {});
      if (has_context(at)) emit_seed(at, word, {.has_context = true});
    });
  }

  /// Finds the loci that differ from a core in one base, at about 50 lookups for each core. For a
  /// very short read this is done at every position, even where the core is a seed only after the
  /// substitution. A longer read lacks seeds only if just a part of it aligns. That part is at one
  /// of its ends, so only the ends are searched.
  WEFT_PORTABLE void emit_substitutions(Interval stretch) {
    const Position core = shape_.length();
    if (strand_.length() <= kVeryShortRead) {
      for (Position at = stretch.begin; at + core <= stretch.end; ++at) emit_substitutions_at(at);
      return;
    }
    constexpr Position kTip = 40;
    for (const Interval part : {Interval{strand_.begin, strand_.begin + kTip},
                                Interval{strand_.end - kTip, strand_.end}}) {
      Position next = part.begin;
      shape_.for_each_indexed(batch_.bases, part.within(stretch), [&](Position at) {
        if (at < next) return;
        emit_substitutions_at(at);
        next = at + core / 2;
      });
    }
  }

  /// An ambiguous letter is packed as some base, and counts as the one difference.
  WEFT_PORTABLE void emit_substitutions_at(Position at) {
    const int ambiguous = ambiguous_in(at, shape_.length());
    if (ambiguous > 1) return;
    const Word word = shape_.word_at(batch_.bases, at);
    if (ambiguous == 1) emit_inexact(at, word);
    for (int base = 0; base < shape_.length(); ++base) {
      for (const Word change : {1, 2, 3})
        emit_inexact(at, word ^ change << 2 * (SeedShape::kContext + base));
    }
  }

  /// A very short read may hold no indexed core. Then one of the cores that reach just past its
  /// ends is indexed, so those are looked up with every choice of the bases that the read lacks.
  WEFT_PORTABLE void emit_overhangs() {
    constexpr int kMaxUnknown = 5;
    bool has_a_core = false;
    shape_.for_each_indexed(batch_.bases, strand_, [&](Position) { has_a_core = true; });
    const auto length = static_cast<int>(strand_.length());
    if (has_a_core || length * batch_.options.match < batch_.options.min_score) return;

    const int reach = (SeedShape::kLongestStep + shape_.length() - length) / 2;
    for (int offset = -reach; offset <= length - shape_.length() + reach; ++offset) {
      const int before = std::max(-offset, 0);
      const int after = std::max(offset + shape_.length() - length, 0);
      if (before + after == 0 || before + after > kMaxUnknown) continue;
      const Position at = strand_.begin + offset;
      const Word known = first_bases(shape_.length() - after) & ~first_bases(before);
      const Word core = batch_.bases.word(at) & known;
      for (Word unknown = 0; unknown <= first_bases(before + after); ++unknown) {
        const Word ends = (unknown & first_bases(before)) |
                          unknown >> 2 * before << 2 * (shape_.length() - after);
        emit_inexact(at, (core | ends) << 2 * SeedShape::kContext);
      }
    }
  }

  WEFT_PORTABLE void emit_inexact(Position at, Word word) {
    if (shape_.is_indexed(word))
      emit_seed(at, word, {.has_context = has_context(at), .inexact = true});
  }

  WEFT_PORTABLE bool has_context(Position at) const {
    const Position first = at - SeedShape::kContext;
    const int length = shape_.length_with_context();
    return strand_.contains({first, first + length}) && ambiguous_in(first, length) == 0;
  }

  /// The caller sets `has_context` and `inexact` in `seed`. A core that is its own reverse
  /// complement is emitted once for each strand.
  WEFT_GPU_NOINLINE WEFT_PORTABLE void emit_seed(Position at, Word word, Seed seed) {
    const SeedKey key = shape_.key(word);
    seed.parent = read_;
    seed.offset = static_cast<std::int32_t>(at - strand_.begin);
    seed.key = key.bits;
    seed.flipped = key.flipped;
    emit_(seed);
    if (!key.palindrome) return;
    seed.key = shape_.key(shape_.other_strand(word)).bits;
    seed.flipped = true;
    emit_(seed);
  }

  WEFT_PORTABLE int ambiguous_in(Position at, int length) const {
    if (ambiguous_.empty()) return 0;
    Position count = 0;
    for (const AmbiguousRun& run : overlapping(ambiguous_, {at, at + length}))
      count += run.span.within({at, at + length}).length();
    return static_cast<int>(count);
  }

  const BatchView& batch_;
  const SeedShape shape_;
  const ReadIndex read_;
  const Interval strand_;                          ///< the forward strand of the read
  const std::span<const AmbiguousRun> ambiguous_;  ///< those of `strand_`
  Emit& emit_;
};

struct ThoroughSeeds : SeedSearchStage<weft::Expand<UncertainRegion, Channel<Seed>>> {
  using SeedSearchStage::SeedSearchStage;

  WEFT_PORTABLE void operator()(const UncertainRegion& region, auto& emit) const {
    // This round replaces the evidence that the previous one left about the stretch.
    Evidence& own = evidence[region.parent];
    const int length = batch.length(region.parent);
    if (region.end - region.begin == length) own = {};
    own.followed &= ~ReadPart::of(region, length).mask();
    own.round = Round::thorough;
    ThoroughSeedCutter(batch, region.parent, emit).cut(region);
  }
};

}  // namespace gpualign
