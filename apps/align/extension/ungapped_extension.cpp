#include "align/extension/ungapped_extension.hpp"

#include <algorithm>
#include <cstdlib>

namespace gpualign {

Reach RayExtension::scalar(const Ray& ray) const {
  const auto base = [](PackedView bases, Position position) {
    position += PackedView::kMargin;
    return bases.bytes[position / 4] >> position % 4 * 2 & 3;
  };
  const auto [from, to, shift, end_bonus] = ray;
  const auto length = static_cast<int>(std::abs(to - from));
  Reach best;
  int score = 0;
  int done = 0;
  while (done < length && best.max_score_drop <= scores.drop_off) {
    const Position at = to < from ? from - 1 - done : from + done;
    score += base(reads, at) == base(reference, at + shift) ? scores.match : -scores.mismatch;
    ++done;
    if (score > best.score) best = {done, score, best.max_score_drop};
    best.max_score_drop = std::max(best.max_score_drop, best.score - score);
  }
  if (done == length && score + end_bonus > best.score) best = {done, score, best.max_score_drop};
  return best;
}

}  // namespace gpualign
