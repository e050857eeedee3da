#include <algorithm>
#include <utility>
#include <vector>

#include <weft/kernels/smith_waterman/scan.hpp>

namespace weft::sw {

ScanScore scan_reference(const Scoring& scoring, ScanKind kind, Sequence query, Sequence target) {
  struct Cell {
    int h = 0;
    int t = 0;
  };
  const GapCosts gaps = scoring.gaps();
  std::vector<Cell> column(query.size());
  int best = 0;
  for (const Symbol symbol : target) {
    int diagonal = 0;
    int above = 0;
    for (std::size_t i = 0; i < query.size(); ++i) {
      const int m = std::clamp(diagonal + scoring(query[i], symbol), 0, kMaxScanScore);
      const int g = kind == ScanKind::gapped ? std::max(above, column[i].t) : 0;
      above = std::max({m - gaps.of(1), g - gaps.extend, 0});
      diagonal = std::exchange(column[i], {std::max(m, g), above}).h;
      best = std::max(best, m);
    }
  }
  return static_cast<ScanScore>(best);
}

}  // namespace weft::sw
