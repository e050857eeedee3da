#include "align/homology/hit_finder.hpp"

#include <algorithm>
#include <ranges>
#include <utility>

namespace gpualign::homology {
namespace {

using weft::sw::Edit;
using weft::sw::Output;

constexpr int kUnscored = -1;

/// The diagonals on each side of an alignment within which it is followed at first.
constexpr int kNarrowLeeway = 64;

/// A better alignment is sought this many letters beyond each end, and further in proportion to two
/// things. A high score can carry an alignment through unrelated sequence, and a long alignment
/// with a low score may go on for long before it gains anything.
constexpr std::int64_t kLeastReach = 512;
constexpr std::int64_t kReachOfAMatch = 4;
constexpr std::int64_t kReachOfALetter = 4;

auto rank_of_best(const std::vector<Window>& windows) { return windows.front().rank(); }

/// The lowest and highest of its diagonals: place in the target less place in the query.
std::pair<std::int64_t, std::int64_t> diagonals_of(const weft::sw::Alignment& alignment) {
  std::int64_t diagonal = std::int64_t{alignment.target_begin} - alignment.query_begin;
  std::pair extremes(diagonal, diagonal);
  for (const auto [edit, length] : alignment.cigar) {
    if (edit == Edit::deletion) diagonal += length;
    if (edit == Edit::insertion) diagonal -= length;
    extremes = {std::min(extremes.first, diagonal), std::max(extremes.second, diagonal)};
  }
  return extremes;
}

}  // namespace

HitFinder::HitFinder(const weft::sw::Scoring& scoring, Align align, const Task& task,
                     std::span<const Probe> probes)
    : align_(std::move(align)),
      task_(task),
      parent_(probes.front().parent),
      target_(probes.front().target),
      screen_(scoring),
      options_{.scoring = scoring} {
  for (const Probe& probe : probes) put_back({probe.window});
  if (task.holds_pieces) follow_all_pieces();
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

/// A window is cut and scored again only when it has come to the top of the heap.
std::optional<Hit> HitFinder::best_of_the_remains() {
  while (!heap_.empty() && (hits_.empty() || heap_.front().front().score >= task_.least_score)) {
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
    return aligned(best, Output::cigar);
  }
  return std::nullopt;
}

void HitFinder::put_back(Remains remains) {
  if (remains.empty()) return;
  heap_.push_back(std::move(remains));
  std::ranges::push_heap(heap_, std::greater(), rank_of_best);
}

/// Cuts out the hits that overlap the best window, and returns whether there were any.
bool HitFinder::cut_out_hits(Remains& remains) const {
  const bool reverse = remains.front().reverse;
  const auto hits = hits_in(remains.front().box, reverse);
  const auto is_needless = [&](const Box& box) {
    const std::int64_t pairs = std::min(box.query.size(), box.target.size());
    return pairs * options_.scoring.highest() < task_.least_score ||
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
    window.score = aligned(window, Output::score).alignment.score;
    if (window.score >= task_.least_score && !passes_screen(window)) window.score = 0;
  }
  std::erase_if(remains, [&](const Window& window) { return window.score < task_.least_score; });
  std::ranges::sort(remains, {}, &Window::rank);
}

bool HitFinder::passes_screen(const Window& window) const {
  if (!RepeatScreen::applies(task_.query, window)) return true;
  const weft::sw::Pair pair = window.pair(task_.query.masked, task_.target);
  weft::sw::Alignment masked;
  align_(screen_.options(), {&pair, 1}, {&masked, 1});
  return masked.score >= task_.least_score;
}

/// A weaker piece may grow into a better hit, so no hit is final until all pieces are followed.
void HitFinder::follow_all_pieces() {
  while (std::optional<Hit> piece = best_of_the_remains()) {
    const Hit hit = grown(std::move(*piece));
    evict_hits_under(hit);
    add(hit);
  }
  for (Hit& hit : std::views::values(hits_)) grown_hits_.push_back(std::move(hit));
  std::ranges::sort(grown_hits_, std::greater(), [&](const Hit& hit) {
    return Window{box_of(hit, hit.reverse), hit.reverse, hit.alignment.score}.rank();
  });
}

/// Realigns a piece until its score no longer rises, in a band that holds every gap which the score
/// could pay for, and which the rest of the query could make up for. Where that band is wide, a
/// narrow one does most of the work.
Hit HitFinder::grown(Hit hit) {
  while (true) {
    const int score = hit.alignment.score;
    const int longest_gap =
        std::min(score, task_.query.exact_score - score) / options_.scoring.gaps().extend;
    std::optional<Hit> better;
    if (longest_gap > 4 * kNarrowLeeway) better = better_nearby(hit, kNarrowLeeway);
    if (!better) better = better_nearby(hit, std::max(longest_gap, kNarrowLeeway));
    if (!better) return hit;
    hit = std::move(*better);
  }
}

/// The best alignment around a hit, if it is better. It keeps clear of hits that are better still.
std::optional<Hit> HitFinder::better_nearby(const Hit& hit, int leeway) {
  const Box own = box_of(hit, hit.reverse);
  const std::int64_t matches = hit.alignment.score / options_.scoring.highest();
  const std::int64_t reach = kLeastReach + std::max(kReachOfAMatch * matches,
                                                    kReachOfALetter * (own.query.size() - matches));
  const auto [lowest, highest] = diagonals_of(hit.alignment);
  const auto band = static_cast<std::uint32_t>((highest - lowest) / 2 + 1 + leeway);
  const std::int64_t middle = (lowest + highest) / 2;

  const Range rows = own.query.widened(reach, std::ssize(task_.query));
  const std::int64_t more_rows = std::max(own.query.begin - rows.begin, rows.end - own.query.end);
  Window window{{own.target.widened(more_rows + leeway, std::ssize(task_.target)), rows},
                hit.reverse};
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

/// The hits that it overlaps are all worse. What it leaves of their boxes is searched again.
void HitFinder::evict_hits_under(const Hit& hit) {
  for (const auto worse : hits_in(box_of(hit, hit.reverse), hit.reverse)) {
    const Hit& evicted = worse->second;
    put_back({Window{box_of(evicted, evicted.reverse), evicted.reverse, evicted.alignment.score}});
    hits_.erase(worse);
  }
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
  hit.alignment.query_begin += query.begin;
  hit.alignment.query_end += query.begin;
  hit.alignment.target_begin += target.begin;
  hit.alignment.target_end += target.begin;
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

}  // namespace gpualign::homology
