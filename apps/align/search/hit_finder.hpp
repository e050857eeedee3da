// Finds the hits of a query on one target, from windows that have been scored. The first hit is
// the best local alignment. Each further one is the best that overlaps no earlier one, where two
// hits overlap if they share letters of the target and also letters of the query.
#pragma once

#include <algorithm>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <vector>

#include "align/search/hit_chains.hpp"
#include "align/search/items.hpp"
#include "align/search/repeat_screen.hpp"

namespace gpualign::search {

/// Runs the Smith-Waterman kernel, or its reference, on pairs that are in the host's memory.
using Align = std::function<void(const weft::sw::Options&, std::span<const weft::sw::Pair>,
                                 std::span<weft::sw::Alignment>)>;

/// Converts an alignment's positions from those within a box to those of the whole sequences.
void move_out_of(const Box& box, weft::sw::Alignment& alignment);

class HitFinder {
 public:
  struct Task {
    const Query& query;
    weft::sw::Sequence target;
    /// Windows that score less are not aligned, except to find the target's first hit.
    int min_score;
    /// Whether the windows are tiles, which may hold only pieces of an alignment: see tiling.hpp.
    bool holds_pieces;

    // The caller may compute these two for many targets at once. They change no result.
    std::optional<weft::sw::Alignment> first;  ///< the best alignment in the best window
    std::vector<Window> scored;  ///< any windows with their scores, or bounds below `min_score`

    /// Whether a box is large enough for an alignment with `min_score`.
    bool may_hold_a_hit(const Box& box, const weft::sw::Scoring& scoring) const {
      const std::int64_t pairs = std::min(box.query.size(), box.target.size());
      return pairs * scoring.highest() >= min_score;
    }
  };

  /// `probes` are the scored windows of one query against one target. There must be at least one.
  /// `align` must outlive this object.
  HitFinder(const weft::sw::Scoring& scoring, const Align& align, Task task,
            std::span<const Probe> probes);

  /// Returns the next hit, from the best down, or nullopt after the last. Its adjusted score is not
  /// set.
  std::optional<Hit> next();

  /// Stops the search for hits that score less than `score`.
  void raise_min_score(int score) { task_.min_score = std::max(task_.min_score, score); }

 private:
  /// The parts of one probe's window that remain after the hits found so far are cut out. No part
  /// lies within another, and the best part comes first.
  using Remains = std::vector<Window>;

  std::optional<Hit> best_of_the_remains();
  void put_back(Remains remains);
  bool cut_out_hits(Remains& remains) const;
  void score(Remains& remains);
  int score_of(const Window& window);
  bool passes_screen(const Window& window) const;

  void find_all_in_tiles();
  void follow_all_pieces();
  void join_chained_hits();
  Hit grown(Hit hit);
  std::optional<Hit> better_nearby(const Hit& hit, int leeway);
  std::optional<Hit> better_within(const Hit& hit, const Box& box, Diagonals diagonals, int leeway);
  void add_and_evict(const Hit& hit);

  Hit aligned(const Window& window, weft::sw::Output output, std::int64_t diagonal = 0,
              std::optional<std::uint32_t> band = {});
  void add(const Hit& hit);
  Box box_of(const Hit& hit, bool reverse) const { return hit.box_on(reverse, task_.query.size()); }

  using Hits = std::multimap<std::uint32_t, Hit>;  ///< keyed by the hit's end in the target
  std::vector<Hits::const_iterator> hits_in(const Box& box, bool reverse) const;

  const Align& align_;
  Task task_;
  const std::uint32_t parent_;
  const std::uint32_t target_;
  const weft::sw::Options screen_options_;
  weft::sw::Options options_;
  std::vector<Remains> heap_;
  Hits hits_;
  std::uint32_t longest_hit_ = 0;
  std::vector<Hit> grown_hits_;  ///< extended hits that `next` has yet to return, best last
};

}  // namespace gpualign::search
