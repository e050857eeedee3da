#include "align/search/hit_finder.hpp"

#include <algorithm>
#include <ranges>
#include <set>
#include <utility>

namespace gpualign::search {
namespace {

using weft::sw::Edit;
using weft::sw::Output;

constexpr int kUnscored = -1;

/// A hit is realigned in a band with this many more diagonals on each side: first the narrow one,
/// then the wide one. A stretch that scores enough to make up for a longer gap is found as a hit of
/// its own.
constexpr int kNarrowLeeway = 64;
constexpr int kWideLeeway = 256;

/// A hit is realigned together with a margin of letters beyond each end. A hit with a high score
/// needs a long margin, because it can cross much unrelated sequence before its score is used up.
/// So does a long hit with a low score, because its score rises slowly. The margin is
/// `kMinMargin` plus `kMarginMultiple` times the greater of two numbers: the hit's score counted
/// in matches, and its length minus that count.
constexpr std::int64_t kMinMargin = 512;
constexpr std::int64_t kMarginMultiple = 4;

auto rank_of_best(const std::vector<Window>& windows) { return windows.front().rank(); }

/// The maximum number of query letters that an alignment passes without reaching a new best score.
/// A path on distant diagonals may do better over such a stretch.
int longest_stall(const weft::sw::Pair& pair, const weft::sw::Alignment& alignment,
                  const weft::sw::Scoring& scoring) {
  std::uint32_t row = alignment.query_begin;
  std::uint32_t column = alignment.target_begin;
  std::uint32_t row_of_best = row;
  std::uint32_t longest = 0;
  int below_best = 0;
  for (const auto [edit, length] : alignment.cigar) {
    if (edit != Edit::match) {
      below_best += scoring.gaps().of(length);
      (edit == Edit::insertion ? row : column) += length;
      continue;
    }
    for (std::uint32_t i = 0; i < length; ++i) {
      below_best -= scoring(pair.query[row++], pair.target[column++]);
      if (below_best >= 0) continue;
      below_best = 0;
      longest = std::max(longest, row - std::exchange(row_of_best, row));
    }
  }
  return static_cast<int>(longest);
}

}  // namespace

void move_out_of(const Box& box, weft::sw::Alignment& alignment) {
  alignment.query_begin += box.query.begin;
  alignment.query_end += box.query.begin;
  alignment.target_begin += box.target.begin;
  alignment.target_end += box.target.begin;
}

HitFinder::HitFinder(const weft::sw::Scoring& scoring, const Align& align, Task task,
                     std::span<const Probe> probes)
    : align_(align),
      task_(std::move(task)),
      parent_(probes.front().parent),
      target_(probes.front().target),
      screen_options_(repeat_screen_options(scoring)),
      options_{.scoring = scoring} {
  for (const Probe& probe : probes) put_back({probe.window});
  if (task_.holds_pieces) find_all_in_tiles();
}

std::optional<Hit> HitFinder::next() {
  if (!task_.holds_pieces) {
    std::optional<Hit> hit = best_of_the_remains();
    if (hit) add(*hit);
    return hit;
  }
  if (grown_hits_.empty()) return std::nullopt;
  Hit hit = std::move(grown_hits_.back());
  grown_hits_.pop_back();
  return hit;
}

/// Returns the best alignment that overlaps no hit found so far. The work is lazy: hits are cut out
/// of a window, and the rest is scored again, only when the window reaches the top of the heap.
std::optional<Hit> HitFinder::best_of_the_remains() {
  while (!heap_.empty() && (hits_.empty() || heap_.front().front().score >= task_.min_score)) {
    std::ranges::pop_heap(heap_, std::greater(), rank_of_best);
    Remains remains = std::move(heap_.back());
    heap_.pop_back();
    if (cut_out_hits(remains)) {
      score(remains);
      put_back(std::move(remains));
      continue;
    }
    const Window best = remains.front();
    put_back(std::move(remains));
    if (auto first = std::exchange(task_.first, std::nullopt))
      return Hit{parent_, target_, best.reverse, std::move(*first)};
    return aligned(best, Output::cigar);
  }
  return std::nullopt;
}

void HitFinder::put_back(Remains remains) {
  if (remains.empty()) return;
  heap_.push_back(std::move(remains));
  std::ranges::push_heap(heap_, std::greater(), rank_of_best);
}

/// Removes from the windows the boxes of the hits that overlap the best window, and returns whether
/// there were any such hits.
bool HitFinder::cut_out_hits(Remains& remains) const {
  const bool reverse = remains.front().reverse;
  const auto hits = hits_in(remains.front().box, reverse);
  const auto is_needless = [&](const Box& box) {
    return !task_.may_hold_a_hit(box, options_.scoring) ||
           std::ranges::any_of(remains, [&](const Window& each) { return each.box.holds(box); });
  };
  for (const auto hit : hits) {
    const Box obstacle = box_of(hit->second, reverse);
    std::vector<Box> parts;
    for (const Window& window : std::exchange(remains, {})) {
      if (window.box.overlaps(obstacle)) {
        std::ranges::copy(window.box.around(obstacle), std::back_inserter(parts));
      } else {
        remains.push_back(window);
      }
    }
    std::ranges::sort(parts, std::greater(), &Box::cells);
    for (const Box& part : parts) {
      if (!is_needless(part)) remains.push_back({part, reverse, kUnscored});
    }
  }
  return !hits.empty();
}

void HitFinder::score(Remains& remains) {
  for (Window& window : remains) {
    if (window.score != kUnscored) continue;
    window.score = score_of(window);
    if (window.score >= task_.min_score && !passes_screen(window)) window.score = 0;
  }
  std::erase_if(remains, [&](const Window& window) { return window.score < task_.min_score; });
  std::ranges::sort(remains, {}, &Window::rank);
}

int HitFinder::score_of(const Window& window) {
  for (const Window& known : task_.scored) {
    if (known.box == window.box && known.reverse == window.reverse) return known.score;
  }
  return aligned(window, Output::score).alignment.score;
}

bool HitFinder::passes_screen(const Window& window) const {
  if (!needs_repeat_screen(task_.query, window)) return true;
  const weft::sw::Pair pair = window.pair(task_.query.masked, task_.target);
  weft::sw::Alignment masked;
  align_(screen_options_, {&pair, 1}, {&masked, 1});
  return masked.score >= task_.min_score;
}

/// A piece is the part of an alignment that lies in one tile. A weaker piece may extend into a
/// better hit, so no hit is final until all pieces have been extended.
void HitFinder::find_all_in_tiles() {
  follow_all_pieces();
  join_chained_hits();
  for (Hit& hit : std::views::values(hits_)) grown_hits_.push_back(std::move(hit));
  std::ranges::sort(grown_hits_, std::greater(), [&](const Hit& hit) {
    return Window{box_of(hit, hit.reverse), hit.reverse, hit.alignment.score}.rank();
  });
}

void HitFinder::follow_all_pieces() {
  while (std::optional<Hit> piece = best_of_the_remains()) add_and_evict(grown(std::move(*piece)));
}

/// Realigns each group of chained hits as a whole. If that gives nothing better, the group's best
/// hit is final, and the others are chained again without it.
void HitFinder::join_chained_hits() {
  std::set<std::pair<bool, Box>> final_hits;
  while (true) {
    std::vector<const Hit*> open;
    for (const Hit& hit : std::views::values(hits_)) {
      if (!final_hits.contains({hit.reverse, hit.box()})) open.push_back(&hit);
    }
    const std::vector<ChainedHits> groups = chain(open, options_.scoring);
    if (groups.empty()) return;
    for (const auto& [best, box, diagonals] : groups) {
      const Box wider{box.target.widened(kMinMargin, std::ssize(task_.target)),
                      box.query.widened(kMinMargin, std::ssize(task_.query))};
      if (std::optional<Hit> joined = better_within(best, wider, diagonals, kWideLeeway)) {
        add_and_evict(grown(std::move(*joined)));
      } else {
        final_hits.emplace(best.reverse, best.box());
      }
    }
    follow_all_pieces();
  }
}

/// Extends a piece by realigning it until its score no longer rises. The band need not hold a gap
/// that costs more than the hit's score, or more than the rest of the query could add.
Hit HitFinder::grown(Hit hit) {
  const weft::sw::Pair whole{task_.query.symbols[hit.reverse], task_.target};
  while (true) {
    const int score = hit.alignment.score;
    const int longest_gap =
        std::min(score, task_.query.exact_score - score) / options_.scoring.gaps().extend;
    const int leeway = std::min(
        longest_gap, std::max(kWideLeeway, longest_stall(whole, hit.alignment, options_.scoring)));
    std::optional<Hit> better;
    if (leeway >= kWideLeeway) better = better_nearby(hit, kNarrowLeeway);
    if (!better) better = better_nearby(hit, std::max(leeway, kNarrowLeeway));
    if (!better) return hit;
    hit = std::move(*better);
  }
}

std::optional<Hit> HitFinder::better_nearby(const Hit& hit, int leeway) {
  const Box own = hit.box();
  const std::int64_t matches = hit.alignment.score / options_.scoring.highest();
  const std::int64_t margin =
      kMinMargin + kMarginMultiple * std::max(matches, own.query.size() - matches);
  const Range rows = own.query.widened(margin, std::ssize(task_.query));
  const std::int64_t more_rows = std::max(own.query.begin - rows.begin, rows.end - own.query.end);
  return better_within(hit,
                       {own.target.widened(more_rows + leeway, std::ssize(task_.target)), rows},
                       diagonals_of(hit.alignment), leeway);
}

/// Returns the best alignment within a box and a band of diagonals around `hit`, or nullopt if it
/// scores no more than `hit`. The result overlaps no known hit that scores at least as much.
std::optional<Hit> HitFinder::better_within(const Hit& hit, const Box& box, Diagonals diagonals,
                                            int leeway) {
  const Box own = hit.box();
  const auto band =
      static_cast<std::uint32_t>((diagonals.highest - diagonals.lowest) / 2 + 1 + leeway);
  const std::int64_t middle = (diagonals.lowest + diagonals.highest) / 2;
  Window window{box, hit.reverse};
  while (aligned(window, Output::score, middle, band).alignment.score > hit.alignment.score) {
    Hit better = aligned(window, Output::cigar, middle, band);
    const auto others = hits_in(box_of(better, hit.reverse), hit.reverse);
    const auto obstacle = std::ranges::find_if(others, [&](const auto other) {
      return other->second.alignment.score >= better.alignment.score;
    });
    if (obstacle == others.end()) return better;
    window.box =
        std::ranges::max(window.box.around(box_of((*obstacle)->second, hit.reverse)), {},
                         [&](const Box& part) { return part.holds(own) ? part.cells() : 0; });
  }
  return std::nullopt;
}

/// Adds a hit in place of those that it overlaps, which must all score less. Their boxes go back
/// on the heap, so that the parts outside the new hit are searched again.
void HitFinder::add_and_evict(const Hit& hit) {
  for (const auto worse : hits_in(box_of(hit, hit.reverse), hit.reverse)) {
    const Hit& evicted = worse->second;
    put_back({Window{box_of(evicted, evicted.reverse), evicted.reverse, evicted.alignment.score}});
    hits_.erase(worse);
  }
  add(hit);
}

Hit HitFinder::aligned(const Window& window, Output output, std::int64_t diagonal,
                       std::optional<std::uint32_t> band) {
  const auto [target, query] = window.box;
  weft::sw::Pair pair = window.pair(task_.query.symbols, task_.target);
  if (band) pair.diagonal = static_cast<std::int32_t>(diagonal - target.begin + query.begin);
  options_.output = output;
  options_.band = band;
  Hit hit{parent_, target_, window.reverse};
  align_(options_, {&pair, 1}, {&hit.alignment, 1});
  move_out_of(window.box, hit.alignment);
  return hit;
}

void HitFinder::add(const Hit& hit) {
  longest_hit_ = std::max(longest_hit_, box_of(hit, hit.reverse).target.size());
  hits_.emplace(hit.alignment.target_end, hit);
}

std::vector<HitFinder::Hits::const_iterator> HitFinder::hits_in(const Box& box,
                                                                bool reverse) const {
  std::vector<Hits::const_iterator> found;
  for (auto hit = hits_.upper_bound(box.target.begin);
       hit != hits_.end() && hit->first < box.target.end + longest_hit_; ++hit) {
    if (box_of(hit->second, reverse).overlaps(box)) found.push_back(hit);
  }
  return found;
}

}  // namespace gpualign::search
