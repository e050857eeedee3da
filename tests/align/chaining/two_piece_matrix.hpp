// An oracle for GapFill that shares no code with it. It keeps all five scores of every cell, and
// traces back by comparing them.
#pragma once

#include <algorithm>
#include <array>
#include <limits>
#include <utility>
#include <vector>

#include "align/chaining/gap_fill.hpp"

namespace gpualign::testing {

class TwoPieceMatrix {
 public:
  TwoPieceMatrix(const weft::sw::Pair& pair, const TwoPieceScores& scores)
      : pair_(pair),
        scores_(scores),
        kinds_{{{Edit::deletion, scores.gaps.deletion},
                {Edit::deletion, scores.long_gaps.deletion},
                {Edit::insertion, scores.gaps.insertion},
                {Edit::insertion, scores.long_gaps.insertion}}},
        cells_((pair.query.size() + 1) * (pair.target.size() + 1)) {
    for (int i = 0; i <= std::ssize(pair.query); ++i) {
      for (int j = 0; j <= std::ssize(pair.target); ++j) compute({i, j});
    }
  }

  std::vector<weft::sw::CigarRun> trace() {
    std::vector<weft::sw::CigarRun> cigar;
    Place here{static_cast<int>(pair_.query.size()), static_cast<int>(pair_.target.size())};
    const auto go = [&](Edit edit) {
      if (cigar.empty() || cigar.back().edit != edit) cigar.push_back({edit, 0});
      ++cigar.back().length;
      return std::exchange(here, here.before(edit));
    };
    while (here.i > 0 && here.j > 0) {
      const Cell& cell = at(here);
      if (cell.best == by_match(here)) {
        go(Edit::match);
        continue;
      }
      const std::size_t kind = std::ranges::find(cell.gaps, cell.best) - cell.gaps.begin();
      for (bool opened = false; !opened;) {
        const int score = at(go(kinds_[kind].edit)).gaps[kind];
        opened = score == at(here).best - kinds_[kind].costs.of(1);
      }
    }
    while (here.j > 0) go(Edit::deletion);
    while (here.i > 0) go(Edit::insertion);
    std::ranges::reverse(cigar);
    return cigar;
  }

 private:
  static constexpr int kMinusInfinity = std::numeric_limits<int>::min() / 2;

  struct Kind {
    Edit edit;
    weft::sw::GapCosts costs;
  };
  struct Cell {
    int best = 0;
    std::array<int, 4> gaps{kMinusInfinity, kMinusInfinity, kMinusInfinity, kMinusInfinity};
  };
  struct Place {
    int i, j;
    Place before(Edit edit) const {
      return {edit == Edit::deletion ? i : i - 1, edit == Edit::insertion ? j : j - 1};
    }
  };

  Cell& at(Place place) { return cells_[place.i * (pair_.target.size() + 1) + place.j]; }

  int by_match(Place place) {
    const Place before = place.before(Edit::match);
    return at(before).best + scores_.of_pair(pair_.query[before.i], pair_.target[before.j]);
  }

  void compute(Place place) {
    Cell& cell = at(place);
    if (place.i == 0 || place.j == 0) {
      if (place.i + place.j > 0)
        cell.best =
            -scores_.of_gap(place.i == 0 ? Edit::deletion : Edit::insertion, place.i + place.j);
      return;
    }
    for (std::size_t kind = 0; kind < kinds_.size(); ++kind) {
      const auto [edit, costs] = kinds_[kind];
      const Cell& before = at(place.before(edit));
      cell.gaps[kind] = std::max(before.gaps[kind], before.best - costs.open) - costs.extend;
    }
    cell.best = std::max(by_match(place), std::ranges::max(cell.gaps));
  }

  const weft::sw::Pair& pair_;
  const TwoPieceScores& scores_;
  const std::array<Kind, 4> kinds_;
  std::vector<Cell> cells_;
};

}  // namespace gpualign::testing
