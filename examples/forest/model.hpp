#pragma once

#include <cstdint>
#include <random>
#include <span>
#include <vector>

#include <weft/lanes/test_batch.hpp>

namespace forest {

using Sample = std::span<const float>;

/// A sample goes to `child` if its feature is at most the threshold, and otherwise to the node
/// after `child`. A leaf has the child 0, and only a leaf has a vote.
struct Node {
  float threshold;
  std::uint32_t feature;
  std::uint32_t child;
  std::int32_t vote;
};

struct Forest {
  std::uint32_t trees = 0;  ///< their roots are the first nodes
  std::vector<Node> nodes;
};

/// Samples of 32 features, and 64 unbalanced trees whose leaves are at depths from 3 to 14.
inline weft::TestBatch<Sample, Forest> random_forest(std::size_t size, std::uint64_t seed) {
  constexpr std::uint32_t kFeatures = 32;
  constexpr std::uint32_t kTrees = 64;
  std::mt19937_64 random(seed);
  std::uniform_real_distribution<float> unit;
  weft::TestBatch<Sample, Forest> batch{.context = {kTrees}};
  std::vector<Node>& nodes = batch.context.nodes;
  std::vector<int> depths(kTrees);
  for (std::size_t node = 0; node < depths.size(); ++node) {
    const int depth = depths[node];
    if (depth >= 14 || (depth >= 3 && random() % 3 == 0)) {
      nodes.push_back({.vote = static_cast<std::int32_t>(random() % 201) - 100});
      continue;
    }
    nodes.push_back({0.2F + 0.6F * unit(random), static_cast<std::uint32_t>(random() % kFeatures),
                     static_cast<std::uint32_t>(depths.size())});
    depths.insert(depths.end(), 2, depth + 1);
  }
  std::vector<float> features(size * kFeatures);
  for (float& feature : features) feature = unit(random);
  const std::span all = batch.keep(std::move(features));
  for (std::size_t i = 0; i < size; ++i)
    batch.items.push_back(all.subspan(i * kFeatures, kFeatures));
  return batch;
}

}  // namespace forest
