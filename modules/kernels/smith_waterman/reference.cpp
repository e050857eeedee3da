// The scalar reference, which defines the result of every alignment. Rows i run over the query and
// columns j over the target; row 0 and column 0 are the borders.
//
//   E(i,j) = max(E(i,j-1) - extend, H(i,j-1) - open - extend)      a deletion
//   F(i,j) = max(F(i-1,j) - extend, H(i-1,j) - open - extend)      an insertion
//   H(i,j) = max(H(i-1,j-1) + score(i,j), E(i,j), F(i,j))          and at least 0, if local
//
// Cells outside the band do not exist. This file shares no logic with the variants.
#include <weft/kernels/smith_waterman/reference.hpp>

#include <algorithm>
#include <cstdlib>
#include <limits>
#include <utility>

namespace weft::sw {
namespace {

constexpr int kMinusInfinity = std::numeric_limits<int>::min() / 2;

class Reference {
 public:
  Reference(const Pair& pair, const Options& options)
      : pair_(pair),
        options_(options),
        deletion_(options.scoring.gaps_by_kind().deletion),
        insertion_(options.scoring.gaps_by_kind().insertion),
        start_bonus_(options.start_bonus.value_or(options.end_bonus)),
        end_bonus_(options.end_bonus),
        local_(options.mode == Mode::local),
        anchored_(options.mode == Mode::global || options.mode == Mode::extension),
        rows_(static_cast<std::uint32_t>(pair.query.size())),
        cells_((pair.query.size() + 1) * (pair.target.size() + 1)) {
    if (local_ && pair.reverse) std::swap(start_bonus_, end_bonus_);
  }

  Alignment align() {
    const End end = fill();
    Alignment alignment{.score = end.score};
    if (options_.output == Output::score) return alignment;
    alignment.query_end = end.i;
    alignment.target_end = end.j;
    if (options_.output == Output::cigar) trace(alignment);
    return alignment;
  }

 private:
  struct Cell {
    int h = kMinusInfinity;
    int e = kMinusInfinity;
    int f = kMinusInfinity;
  };
  struct End {
    int score;
    std::uint32_t i;
    std::uint32_t j;
  };

  Cell& at(std::uint32_t i, std::uint32_t j) { return cells_[std::size_t{j} * (rows_ + 1) + i]; }

  int by_match(std::uint32_t i, std::uint32_t j) {
    return at(i - 1, j - 1).h + options_.scoring(pair_.query[i - 1], pair_.target[j - 1]);
  }

  Cell compute(std::uint32_t i, std::uint32_t j) {
    const std::int64_t off_diagonal = std::int64_t{j} - i - pair_.diagonal;
    if (options_.band && std::abs(off_diagonal) > *options_.band) return {};
    const int origin = local_ ? start_bonus_ : 0;
    Cell cell;
    if (i == 0) {
      cell.h = anchored_ && j > 0 ? -deletion_.of(j) : origin;
    } else if (j == 0) {
      cell.h = origin - insertion_.of(i);
    } else {
      cell.e = std::max(at(i, j - 1).e - deletion_.extend, at(i, j - 1).h - deletion_.of(1));
      cell.f = std::max(at(i - 1, j).f - insertion_.extend, at(i - 1, j).h - insertion_.of(1));
      cell.h = std::max({by_match(i, j), cell.e, cell.f});
    }
    if (local_) cell.h = std::max(cell.h, 0);
    return cell;
  }

  End fill() {
    End best{local_ ? start_bonus_ : 0, 0, 0};
    End whole_query{kMinusInfinity, rows_, 0};
    for (std::uint32_t j = 0; j <= pair_.target.size(); ++j) {
      int column_best = kMinusInfinity;
      for (std::uint32_t i = 0; i <= rows_; ++i) {
        const int h = (at(i, j) = compute(i, j)).h;
        column_best = std::max(column_best, h);
        if (h > best.score) best = {h, i, j};
      }
      if (at(rows_, j).h > whole_query.score || options_.mode == Mode::global) {
        whole_query = {at(rows_, j).h, rows_, j};
      }
      if (options_.drop_off && column_best < best.score - *options_.drop_off) break;
    }
    whole_query.score += end_bonus_;
    const bool must_reach = options_.mode == Mode::global || options_.mode == Mode::semi_global;
    return must_reach || whole_query.score > best.score ? whole_query : best;
  }

  /// Traces back from the end. Ties prefer a match, then a deletion, then an insertion, and prefer
  /// the shorter gap.
  void trace(Alignment& alignment) {
    std::uint32_t i = alignment.query_end;
    std::uint32_t j = alignment.target_end;
    std::vector<Edit> edits;
    const auto go = [&](Edit edit) {
      edits.push_back(edit);
      if (edit != Edit::deletion) --i;
      if (edit != Edit::insertion) --j;
    };
    while (i > 0 && (!local_ || at(i, j).h > 0)) {
      if (j == 0) {
        while (i > 0) go(Edit::insertion);
      } else if (at(i, j).h == by_match(i, j)) {
        go(Edit::match);
      } else if (at(i, j).h == at(i, j).e) {
        do go(Edit::deletion);
        while (at(i, j + 1).e != at(i, j).h - deletion_.of(1));
      } else {
        do go(Edit::insertion);
        while (at(i + 1, j).f != at(i, j).h - insertion_.of(1));
      }
    }
    while (anchored_ && j > 0) go(Edit::deletion);
    alignment.query_begin = i;
    alignment.target_begin = j;
    std::ranges::reverse(edits);
    for (const Edit edit : edits) {
      if (alignment.cigar.empty() || alignment.cigar.back().edit != edit) {
        alignment.cigar.push_back({edit, 0});
      }
      ++alignment.cigar.back().length;
    }
  }

  const Pair& pair_;
  const Options& options_;
  GapCosts deletion_;
  GapCosts insertion_;
  int start_bonus_;
  int end_bonus_;
  bool local_;
  bool anchored_;  ///< the alignment starts at the start of the target
  std::uint32_t rows_;
  std::vector<Cell> cells_;
};

}  // namespace

Alignment align_reference(const Pair& pair, const Options& options) {
  return Reference(pair, options).align();
}

}  // namespace weft::sw
