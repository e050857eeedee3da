#pragma once

#include <algorithm>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include <weft/cpu/execute.hpp>
#include <weft/kernels/smith_waterman/reference.hpp>
#include <weft/kernels/smith_waterman/smith_waterman.hpp>

#include "bench/kernels/contest.hpp"
#include "support/random.hpp"

namespace weft::bench {

/// Pairs of DNA in which the query is a slightly changed part of the target.
class Alignments {
 public:
  struct Texts {
    std::string query;
    std::string target;
  };

  std::vector<Texts> texts;
  double cells = 0;

  void add(testing::Random& random, int query_length, int target_length) {
    const std::string target = random.text(target_length);
    std::string query =
        random.mutate(target.substr((target_length - query_length) / 2), 0.03, 0.003);
    query.resize(query_length, 'A');
    texts.push_back({query, target});
    symbols_.push_back(scoring_.encode(query));
    symbols_.push_back(scoring_.encode(target));
    pairs_.push_back({symbols_.end()[-2], symbols_.back()});
    cells += 1.0 * query_length * target_length;
  }

  /// Whether `score_of(i)` equals the scalar reference's score, on a sample of the pairs.
  bool has_scores(const auto& score_of) const {
    for (std::size_t i = 0; i < pairs_.size(); i += pairs_.size() / 50 + 1) {
      if (!expected_.contains(i)) expected_[i] = sw::align_reference(pairs_[i], {}).score;
      if (score_of(i) != expected_[i]) return false;
    }
    return true;
  }

  /// The time includes checking the input and moving it into lanes.
  Entry entry(const std::string& contest, const std::string& name, sw::Output output,
              const Schedule& schedule) const {
    const auto results = std::make_shared<std::vector<sw::Alignment>>(pairs_.size());
    const auto workspace = std::make_shared<sw::Workspace>();
    const sw::Options options{.output = output};
    return {contest,
            name,
            "GCUPS",
            cells,
            [=, this] {
              return execute(sw::SmithWaterman(options, pairs_, *results, *workspace), schedule);
            },
            [=, this] { return has_scores([&](std::size_t i) { return (*results)[i].score; }); }};
  }

 private:
  sw::Scoring scoring_ = sw::Scoring::dna();
  std::vector<std::vector<sw::Symbol>> symbols_;
  std::vector<sw::Pair> pairs_;
  mutable std::map<std::size_t, int> expected_;
};

}  // namespace weft::bench
