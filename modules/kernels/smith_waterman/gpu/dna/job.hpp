// What the DNA kernels keep for each pair in memory. A sweep holds only a pointer to it, which
// leaves the registers to the cells.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>

#include <weft/kernels/smith_waterman/gpu/align.hpp>
#include <weft/kernels/smith_waterman/gpu/dna/numbers.hpp>

namespace weft::sw::gpu::dna {

/// A copy of a sequence with a Code at every position. Its symbols are at positions 1 to `size`.
struct Padded {
  static constexpr int kPadding = 3;

  Symbol* codes;
  int size;

  WEFT_DEVICE unsigned operator[](int position) const {
    return codes[unsigned(std::max(std::min(position, size + 2), 0))];
  }

  /// Writes every `stride`-th code, from `first` on.
  WEFT_DEVICE void copy(const Symbol* symbols, int first, int stride) const {
    WEFT_UNROLL_NEVER
    for (int at = first; at < size + kPadding; at += stride)
      codes[at] = at == 0      ? kBefore
                  : at <= size ? Code(symbols[at - 1])
                               : Code(kEnd + at - size - 1);
  }
};

/// A cell of the matrix, with its stored score.
struct End {
  int score;
  int row;
  int column;

  /// Ties go to the first column, and then to the first row.
  constexpr bool beats(const End& other) const {
    if (score != other.score) return score > other.score;
    return column != other.column ? column < other.column : row < other.row;
  }
};

/// How far a traceback has come.
struct Walk {
  static constexpr int kNoGap = -1;

  int row = 0;
  int column = 0;
  int score = 0;     ///< of that cell; only a local alignment uses it
  int gap = kNoGap;  ///< within a gap, the Decision that says whether it goes on
  std::uint32_t edits = 0;
  std::uint32_t runs = 0;
  Edit last = Edit::match;
};

struct Job {
  Pair pair;
  Symbol* bytes;  ///< the padded query, the padded target, and the trail
  End best{};
  Walk walk{};
  DeviceAlignment found{};

  static constexpr std::size_t bytes_for(const Pair& pair) {
    return 2 * (pair.query.size() + pair.target.size() + Padded::kPadding);
  }

  constexpr Padded query() const { return {bytes, int(pair.query.size())}; }
  constexpr Padded target() const {
    return {bytes + pair.query.size() + Padded::kPadding, int(pair.target.size())};
  }

  /// Room for an edit for each column of the alignment. They are written last first.
  WEFT_DEVICE Edit* trail() const {
    return reinterpret_cast<Edit*>(target().codes + pair.target.size() + Padded::kPadding);
  }

  /// Writes the trail's `walk.runs` runs.
  WEFT_DEVICE void write_cigar(std::span<CigarRun> cigar) const {
    const Edit* const edits = trail();
    std::uint32_t end = walk.edits;
    for (CigarRun& run : cigar) {
      std::uint32_t begin = end - 1;
      while (begin > 0 && edits[begin - 1] == edits[begin]) --begin;
      run = {edits[begin], end - begin};
      end = begin;
    }
  }
};

}  // namespace weft::sw::gpu::dna
