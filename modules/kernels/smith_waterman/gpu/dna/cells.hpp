// The cells that one lane of a DNA kernel holds. For each affine gap cost p, of which there are one
// or two:
//
//   H(i,j)    = max(H(i-1,j-1) + score(i,j), each Ep(i,j), each Fp(i,j))
//   Ep(i,j+1) = max(Ep(i,j) - extend, H(i,j) - open - extend)      a deletion
//   Fp(i+1,j) = max(Fp(i,j) - extend, H(i,j) - open - extend)      an insertion
//
// Each part of a word (see numbers.hpp) holds kSlots consecutive cells of one column, and is one
// column behind the part above it. A step moves every part on by one column:
//
//                  column:  t-3  t-2  t-1   t
//     lane 0, part 0                        #     # is kSlots cells
//             part 1                   #
//     lane 1, part 0              #
//             part 1         #
#pragma once

#include <array>

#include <weft/kernels/smith_waterman/gpu/dna/decisions.hpp>
#include <weft/kernels/smith_waterman/gpu/dna/job.hpp>
#include <weft/kernels/smith_waterman/gpu/dna/scale.hpp>

namespace weft::sw::gpu::dna {

/// The scores and costs, as the inner loop uses them. They are loaded from memory, since nvcc would
/// otherwise save registers by computing them again in each step.
template <class Number>
struct Table {
  using Cost = typename Number::Cost;

  struct Costs {
    Word open;  ///< the first cost of a gap of length 1
    std::array<Cost, 2> extend;
  };

  std::array<typename Number::Entries, kCodes> entries;  ///< for each Code of the target
  Word bias;
  Costs deletion;
  Costs insertion;

  template <DnaTask kTask>
  WEFT_DEVICE void fill(Scale<kTask> scale) {
    const DnaOptions& options = scale.options;
    WEFT_UNROLL_NEVER
    for (unsigned target = 0; target < kCodes; ++target) {
      entries[target] = {};
      WEFT_UNROLL_NEVER
      for (unsigned query = 0; query < kCodes; ++query)
        Number::set(entries[target], query, scale.entry(query, target));
    }
    bias = Number::all(scale.bias());
    const auto costs_of = [&](Edit gap) {
      return Costs{
          Number::all(scale.kUnit * options.gaps[gap].of(1)),
          {Cost(scale.kUnit * options.gaps[gap].extend), Cost(options.long_gaps[gap].extend)}};
    };
    deletion = costs_of(Edit::deletion);
    insertion = costs_of(Edit::insertion);
  }
};

template <DnaTask kTask, class Number>
class Cells {
 public:
  static constexpr int kCosts = kTask == DnaTask::two_piece ? 2 : 1;
  /// More slots spread a step's shuffles and loads over more cells, but take more registers. With
  /// 11, a band of 32 fills three lanes almost exactly, and with 10, a read of 150 fills eight.
  static constexpr int kSlots = has_band(kTask) ? 11 : kCosts == 1 ? 10 : 8;
  static constexpr int kParts = Number::kParts;
  static constexpr int kInLane = kSlots * kParts;
  /// The words of decisions that a lane records in each step.
  static constexpr int kWords = int(parts_of(kSlots * 2 * kCosts, 8));

  using Memory = DecisionMemory<kWords>;
  using Gaps = std::array<Word, kCosts>;
  using Slots = std::array<Word, kSlots>;

  static constexpr Word kAllFloor = Number::all(kFloor);

  Slots h;
  std::array<Gaps, kSlots> e;
  Gaps f;                            ///< for the slot after the last that was computed
  std::array<Codes, kParts> rows{};  ///< the query's codes for the slots

  /// All cells start at the floor. `column` is where the lane's first part starts, and is at most
  /// 0. `long_gaps` are the second costs.
  WEFT_DEVICE Cells(const Table<Number>& table, Padded target, int column, sw::Gaps long_gaps = {})
      : bias_(table.bias),
        deletion_(table.deletion, long_gaps.deletion),
        insertion_(Number::kHasUnequalGaps ? Costs(table.insertion, long_gaps.insertion)
                                           : deletion_),
        entries_(table.entries.data()),
        target_(target),
        column_(column) {
    WEFT_UNROLL
    for (Word& gap : f) gap = kAllFloor;
    WEFT_UNROLL
    for (int slot = 0; slot < kSlots; ++slot) {
      h[slot] = kAllFloor;
      e[slot] = f;
    }
    WEFT_UNROLL
    for (auto& entries : columns_) entries = Number::column(entries_[kBefore]);
  }

  /// Moves on by one column, and returns the table's entry for each slot.
  WEFT_DEVICE Slots start_step() {
    columns_[kParts - 1] = columns_[0];
    columns_[0] = Number::column(entries_[next_code_]);
    next_code_ = target_[++column_];
    decided_ = {};
    return Number::template look_up<kSlots>(columns_, rows);
  }

  /// Computes `h[slot]` and the next slot's `f`, and returns E for the next column. The parts that
  /// are not set in `exists` get the floor.
  WEFT_DEVICE Gaps compute(int slot, Word diagonal, Word entry, Word exists = ~Word{0}) {
    Gaps next_e = e[slot];
    const Word match = add_subtract(diagonal, entry, bias_);
    Word deletion = next_e[0];
    Word insertion = f[0];
    if constexpr (kCosts == 2) {
      record(slot, kByLongDeletion, next_e[1], deletion, f[1], insertion);
      deletion = Number::max(deletion, next_e[1]);
      insertion = Number::max(insertion, f[1]);
    }
    h[slot] = choose(exists, Number::max(match, deletion, insertion), kAllFloor);
    record(slot, kByGap, h[slot], match, insertion, deletion);
    WEFT_UNROLL
    for (int p = 0; p < kCosts; ++p) {
      const Word new_e = h[slot] - deletion_.open[p];
      const Word new_f = h[slot] - insertion_.open[p];
      // Keeping E at the floor or above does the same for H.
      next_e[p] = kCosts == 1
                      ? Number::max(next_e[p] - deletion_.extend[p].positive, new_e, kAllFloor)
                      : Number::sub_max(next_e[p], deletion_.extend[p], new_e);
      f[p] = Number::sub_max(f[p], insertion_.extend[p], new_f);
      record(slot, kDeletionGoesOn + 2 * p, next_e[p], new_e, f[p], new_f);
    }
    return next_e;
  }

  WEFT_DEVICE const std::array<Word, kWords>& decided() const { return decided_; }

  /// Reads the decisions of a team's `cell`-th cell from the top. Only its first lane may call
  /// this.
  WEFT_DEVICE static Decisions load(const Memory& memory, unsigned cell, int column) {
    const unsigned part = cell / kSlots;
    const unsigned bit = cell % kSlots * 2 * kCosts;
    const unsigned lane = threadIdx.x % cuda::kWarpLanes + part / kParts;
    return {*memory.at(lane, column + part, bit / 8) >>
            (bit % 8 + (kParts == 1 ? 1 : part % 2) * 8)};
  }

 private:
  /// The one or two costs of one kind of gap.
  struct Costs {
    std::array<Word, 2> open;  ///< of a gap of length 1
    std::array<typename Number::Cost, 2> extend;

    WEFT_DEVICE Costs(const typename Table<Number>::Costs& in_table, GapCosts second)
        : open{in_table.open, Number::all(second.of(1))}, extend(in_table.extend) {}
  };

  /// Records whether a > b as the decision `first`, and whether c > d as the next. One instruction
  /// gathers the top bits of both differences into four bytes, and another keeps a bit of each.
  WEFT_DEVICE void record(int slot, int first, Word a, Word b, Word c, Word d) {
    const int bit = slot * 2 * kCosts + first / 2;
    decided_[bit / 8] |=
        permute(Number::greater(a, b), Number::greater(c, d), 0xFDB9) & 0x0101'0101U << bit % 8;
  }

  Word bias_;
  Costs deletion_;
  Costs insertion_;
  const typename Number::Entries* entries_;
  Padded target_;
  int column_;
  unsigned next_code_ = kBefore;  ///< loaded a step early, to hide the wait
  std::array<typename Number::Column, kParts> columns_;
  std::array<Word, kWords> decided_{};
};

/// The best cell that each part of a lane has seen. It keeps a copy of that whole step, which is
/// cheaper than finding the slot in every step.
template <class Number, int kSlots>
class Peak {
 public:
  WEFT_DEVICE explicit Peak(int origin) : best_(Number::all(origin)) {}

  /// Returns each part's maximum in this step.
  WEFT_DEVICE Word note(const std::array<Word, kSlots>& h, int step) {
    Word highest = kSlots % 2 == 1 ? h[0] : Number::max(h[0], h[1]);
    WEFT_UNROLL
    for (int slot = 2 - kSlots % 2; slot < kSlots; slot += 2)
      highest = Number::max(highest, h[slot], h[slot + 1]);
    const Word improved = Number::spread(Number::greater(highest, best_));
    best_ = choose(improved, highest, best_);
    WEFT_UNROLL
    for (int slot = 0; slot < kSlots; ++slot) h_[slot] = choose(improved, h[slot], h_[slot]);
    steps_ = choose(improved, Number::all(1) * step, steps_);
    return highest;
  }

  /// Returns the best of `end`, which is at least the origin, and the lane's cells. The row is
  /// given by `row_of(cell, column)`, where the cells are counted from the team's top.
  template <class RowOf>
  WEFT_DEVICE End best(End end, int rank, RowOf row_of) const {
    WEFT_UNROLL
    for (int part = 0; part < Number::kParts; ++part) {
      const int score = Number::get(best_, part);
      int first = kSlots;
      WEFT_UNROLL
      for (int slot = kSlots - 1; slot >= 0; --slot) {
        if (Number::get(h_[slot], part) == score) first = slot;
      }
      const int above = rank * Number::kParts + part;
      const int column = Number::get(steps_, part) - above;
      const End own{score, row_of(above * kSlots + first, column), column};
      if (first < kSlots && own.beats(end)) end = own;
    }
    return end;
  }

 private:
  Word best_;
  std::array<Word, kSlots> h_{};
  Word steps_ = 0;
};

}  // namespace weft::sw::gpu::dna
