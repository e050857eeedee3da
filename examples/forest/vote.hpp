// Sums the votes of a decision forest for each sample. Each load on the way down a tree waits for
// the one before it, so a lane may walk several trees at once.
#pragma once

#include <weft/lanes.hpp>

#include "model.hpp"

namespace forest {

struct Vote : weft::LaneKernel<Sample, std::int32_t> {
  static constexpr auto generate = random_forest;
  static constexpr weft::Parameter kWalks{"walks", {1, 2, 4}};
  constexpr void parameters(auto visit) { visit(kWalks), visit({"vectors", {1, 2}}); }

  using Context = Forest;
  weft::SharedArray<Node> nodes;
  std::uint32_t trees = 0;
  void bind(const Forest& forest, auto& memory) {
    nodes = memory.resident(forest.nodes);
    trees = forest.trees;
  }

  template <class L> struct State {
    weft::InLanes<L, Sample> sample;
    std::array<typename L::U32, L::value(kWalks)> places;
    L::U32 next_tree = 0;
    L::I32 votes = 0;
  };
  template <class L> constexpr State<L> start(auto sample) const {
    State<L> s{sample};
    s.places.fill(nodes.size());  // past the end, a node reads as a leaf with no vote
    return s;
  }
  template <class L> constexpr auto step(State<L>& s) const {
    typename L::Mask done = true;
    for (auto& place : s.places) {
      const auto [threshold, feature, child, vote] = nodes[place];
      const auto begins = (child == 0) & (s.next_tree < trees);
      const auto below = child + convert<std::uint32_t>(s.sample[feature] > threshold);
      place = select(child == 0, select(begins, s.next_tree, nodes.size()), below);
      s.next_tree += convert<std::uint32_t>(begins);
      s.votes += vote;
      done &= place == nodes.size();
    }
    return done;
  }
  template <class L> constexpr auto finish(const State<L>& s) const { return s.votes; }
};

}  // namespace forest
