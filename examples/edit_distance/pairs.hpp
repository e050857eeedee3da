#pragma once

#include <cstdint>
#include <random>
#include <span>
#include <vector>

#include <weft/core/error.hpp>
#include <weft/lanes/test_batch.hpp>

namespace edit_distance {

/// Two DNA strings, of the letters A, C, G, T and N in either case.
struct Pair {
  std::span<const char> pattern;  ///< at most 64 letters
  std::span<const char> text;
};

inline void check_length(const Pair& pair) {
  if (pair.pattern.size() > 64) throw weft::Error("a pattern has more than 64 letters");
}

/// Patterns of 16 to 64 letters, each with a copy in which about one letter in ten is edited.
inline weft::TestBatch<Pair> similar_pairs(std::size_t size, std::uint64_t seed) {
  std::mt19937_64 random(seed);
  std::vector<char> letters;
  std::vector<std::size_t> ends{0};
  for (std::size_t pair = 0; pair < size; ++pair) {
    const std::size_t begin = letters.size();
    for (auto left = 16 + random() % 49; left > 0; --left) letters.push_back("ACGT"[random() % 4]);
    ends.push_back(letters.size());
    for (std::size_t i = begin; i < ends.back(); ++i) {
      const auto edit = random() % 30;  // 0 inserts a letter, 1 replaces one, and 2 deletes one
      if (edit < 2) letters.push_back("ACGT"[random() % 4]);
      if (edit == 0 || edit > 2) letters.push_back(letters[i]);
    }
    ends.push_back(letters.size());
  }
  weft::TestBatch<Pair> batch;
  const std::span all = batch.keep(std::move(letters));
  const auto string = [&](std::size_t i) { return all.subspan(ends[i], ends[i + 1] - ends[i]); };
  for (std::size_t i = 0; i < size; ++i) batch.items.push_back({string(2 * i), string(2 * i + 1)});
  return batch;
}

}  // namespace edit_distance
