#pragma once

#include <algorithm>
#include <cstddef>
#include <span>

#include "align/batch/batch_view.hpp"
#include "align/output/other_strand.hpp"

namespace gpualign {

/// Compares the aligned bases of a placement (one alignment of a read) with the reference, on
/// either device. As in `samtools calmd`, equal letters match unless they are N. It compares packed
/// bases a word at a time, and looks at letters only where one of them is ambiguous.
///
/// An offset is in the read, on the placement's strand. A position is in the reference.
class Comparison {
 public:
  /// Both arguments must outlive this object.
  WEFT_PORTABLE Comparison(const BatchView& batch, const Placement& placement)
      : batch_(batch),
        placement_(placement),
        start_(batch.start(placement.read, placement.reverse)),
        in_reference_(overlapping(batch.reference.ambiguous, placement.span)) {
    if (batch.facts[placement.read].is_ambiguous) {
      in_read_ =
          overlapping(batch.bases.ambiguous, {start_ + placement.begin, start_ + placement.end});
    }
    find_stops(placement.begin, placement.span.begin);
  }

  /// The number of matches before the first mismatch on a diagonal, up to `max_length`. No call may
  /// start before the end of the matches that the last one found.
  WEFT_PORTABLE Position matches_from(Position offset, Position position, Position max_length) {
    const Position plain = std::min(stop_offset_ - offset, stop_position_ - position);
    const Position equal = equal_bases(offset, position, std::min(plain, max_length));
    return equal < plain ? equal : equal_letters(offset, position, max_length);
  }

  WEFT_PORTABLE char reference_letter(Position position) const {
    return letter_at(batch_.reference, in_reference_, position);
  }

  // A read's ambiguous runs have the letters of its forward strand on both strands.
  WEFT_PORTABLE char read_letter(Position offset) const {
    const char letter = letter_at(batch_.bases, in_read_, start_ + offset);
    return placement_.reverse && is_ambiguous(letter) ? complement_letter(letter) : letter;
  }

  /// Calls `visit(operation, length)` for each run of the CIGAR without its clips, with = and X in
  /// place of M. This and `edits` use up the object, as if they called `matches_from`.
  template <class Visit>
  WEFT_PORTABLE void for_each_run(Visit visit) {
    char operation = 0;
    Position length = 0;
    const auto add = [&](char next, Position count) {
      if (next != operation && length > 0) visit(operation, length);
      length = next == operation ? length + count : count;
      operation = next;
    };
    batch_.for_each_run(placement_, [&](CigarRun run, int offset, Position position) {
      if (run.edit != Edit::match) return add(run.edit == Edit::insertion ? 'I' : 'D', run.length);
      for (Position at = 0; at < run.length; ++at) {
        const Position matches = matches_from(offset + at, position + at, run.length - at);
        if (matches > 0) add('=', matches);
        at += matches;
        if (at < run.length) add('X', 1);
      }
    });
    if (length > 0) visit(operation, length);
  }

  /// The number of columns that are not matches, which is SAM's NM.
  WEFT_GPU_NOINLINE WEFT_PORTABLE Position edits() {
    Position count = 0;
    for_each_run([&](char operation, Position length) { count += operation == '=' ? 0 : length; });
    return count;
  }

  /// Counts the columns that have a letter other than A, C, G and T.
  struct Ambiguous {
    Position columns = 0;
    Position matches = 0;  ///< those of them that count as matches, such as R against R
  };
  Ambiguous ambiguous() const {
    Ambiguous count;
    batch_.for_each_run(placement_, [&](CigarRun run, int offset, Position position) {
      const Runs in_read = run.edit == Edit::deletion ? Runs() : in_read_;
      const Runs in_reference = run.edit == Edit::insertion ? Runs() : in_reference_;
      for (Position at = 0;; ++at) {
        at += std::min(distance_to(in_read, start_ + offset + at),
                       distance_to(in_reference, position + at));
        if (at >= run.length) break;
        ++count.columns;
        if (run.edit == Edit::match && letters_match(offset + at, position + at)) ++count.matches;
      }
    });
    return count;
  }

 private:
  using Runs = std::span<const AmbiguousRun>;

  /// The index of the first run that ends after a position.
  static constexpr std::size_t next_of(Runs runs, Position position) {
    return weft::first_where(std::size_t{0}, runs.size(),
                             [&](std::size_t i) { return runs[i].span.end > position; });
  }

  /// The number of bases from a position up to the next one that lies in a run.
  static constexpr Position distance_to(Runs runs, Position position) {
    constexpr Position kBeyondAnyAlignment = Position{1} << 40;
    const std::size_t next = next_of(runs, position);
    if (next == runs.size()) return kBeyondAnyAlignment;
    return std::max<Position>(runs[next].span.begin - position, 0);
  }

  WEFT_PORTABLE static char letter_at(const PackedView& bases, Runs runs, Position position) {
    const std::size_t next = next_of(runs, position);
    if (next < runs.size() && runs[next].span.begin <= position) return runs[next].letter;
    return "ACGT"[bases.word(position) & 3];
  }

  constexpr void find_stops(Position offset, Position position) {
    stop_offset_ = offset + distance_to(in_read_, start_ + offset);
    stop_position_ = position + distance_to(in_reference_, position);
  }

  WEFT_PORTABLE bool letters_match(Position offset, Position position) const {
    const char letter = read_letter(offset);
    return letter != 'N' && letter == reference_letter(position);
  }

  WEFT_PORTABLE Position equal_bases(Position offset, Position position,
                                     Position max_length) const {
    for (Position at = 0; at < max_length; at += PackedView::kWordBases) {
      const Word differences =
          (batch_.bases.word(start_ + offset + at) ^ batch_.reference.word(position + at)) &
          first_bases(PackedView::kWordBases);
      if (differences != 0) return std::min(max_length, at + weft::trailing_zeros(differences) / 2);
    }
    return max_length;
  }

  [[gnu::noinline]] WEFT_PORTABLE Position equal_letters(Position offset, Position position,
                                                         Position max_length) {
    for (Position at = 0;; ++at) {
      find_stops(offset + at, position + at);
      const Position limit =
          std::min({stop_offset_ - offset, stop_position_ - position, max_length});
      at += equal_bases(offset + at, position + at, limit - at);
      if (at == max_length || !letters_match(offset + at, position + at)) return at;
    }
  }

  const BatchView& batch_;
  const Placement& placement_;
  Position start_;  ///< of the read's strand in the batch's packed bases
  Runs in_reference_;
  Runs in_read_;

  // No letter is ambiguous from where the comparison has got to, up to these.
  Position stop_offset_ = 0;
  Position stop_position_ = 0;
};

}  // namespace gpualign
