#pragma once

#include <fmt/format.h>

#include <deque>
#include <ostream>
#include <string>
#include <vector>

#include <weft/kernels/smith_waterman/reference.hpp>

#include "support/random.hpp"

namespace weft::sw {

inline void PrintTo(const Alignment& alignment, std::ostream* out) {
  *out << fmt::format("score {} query [{},{}) target [{},{}) {}", alignment.score,
                      alignment.query_begin, alignment.query_end, alignment.target_begin,
                      alignment.target_end, to_string(alignment.cigar));
}

/// Pairs that own their symbols.
class Cases {
 public:
  explicit Cases(const Scoring& scoring) : scoring_(scoring) {}

  Pair& add(const std::string& query, const std::string& target) {
    return pairs_.emplace_back(Pair{keep(query), keep(target)});
  }

  /// Related and unrelated pairs, some of few letters so that ties abound, some empty.
  void add_random(testing::Random& random, int count, int longest, bool one_query = false) {
    std::string query;
    for (int i = 0; i < count; ++i) {
      const int most = random.chance(0.3) ? 8 : longest;
      const std::string letters =
          scoring_.letters().substr(0, random.pick(std::vector{2, 4, 4, 99}));
      if (i == 0 || !one_query) query = random.text(random.between(0, most), letters);
      std::string target = random.text(random.between(0, most), letters);
      if (random.chance(0.75)) {
        target = random.text(random.chance(0.5) ? 0 : random.between(0, 12), letters) +
                 random.mutate(query, random.unit() * 0.2, random.unit() * 0.08, letters) +
                 target.substr(0, target.size() / 4);
      }
      Pair& pair = add(query, target);
      pair.reverse = i % 2 == 1;
      pair.likely_score = std::array<std::uint16_t, 7>{300, UINT16_MAX}[i % 7];
      if (one_query) pair.query = pairs_.front().query;
    }
  }

  std::vector<Pair>& pairs() { return pairs_; }

 private:
  Sequence keep(const std::string& text) { return sequences_.emplace_back(scoring_.encode(text)); }

  Scoring scoring_;
  std::deque<std::vector<Symbol>> sequences_;
  std::vector<Pair> pairs_;
};

inline GapCosts random_gap_costs(testing::Random& random) {
  return {random.pick(std::vector{0, 1, 6, 6, 11, 60}),
          random.pick(std::vector{0, 1, 1, 1, 2, 5, 60})};
}

inline Scoring random_scoring(testing::Random& random) {
  const GapCosts gaps = random_gap_costs(random);
  switch (random.between(0, 6)) {
    case 0: return Scoring::protein(random.chance(0.5) ? "BLOSUM62" : "PAM30", gaps);
    case 1: return Scoring::protein();
    case 2: return Scoring::dna(random.between(0, 5), random.between(0, 9), gaps, 2);
    case 3: return Scoring::dna(127, 127, gaps, 0);  // overflows 16 bits within 520 bases
    case 4: return Scoring::edit_distance();
    default: return Scoring::dna();
  }
}

inline Options random_options(testing::Random& random, Mode mode) {
  Options options{.scoring = random_scoring(random),
                  .mode = mode,
                  .output = random.pick(std::vector{Output::score, Output::ends, Output::cigar})};
  if (mode == Mode::local || mode == Mode::extension) {
    if (random.chance(0.5)) options.band = random.pick(std::vector{0, 1, 7, 32, 130, 5000});
    if (random.chance(0.4)) options.end_bonus = random.pick(std::vector{1, 5, 5, 20, 300});
  }
  if (mode == Mode::local && random.chance(0.25))
    options.start_bonus = random.pick(std::vector{0, 3, 40});
  if (random.chance(0.2))
    options.scoring = options.scoring.with_gaps({options.scoring.gaps(), random_gap_costs(random)});
  if (mode == Mode::extension && random.chance(0.8)) {
    options.drop_off = random.pick(std::vector{0, 5, 20, 100, 200, 40000});
  }
  return options;
}

inline std::vector<Alignment> by_reference(std::span<const Pair> pairs, const Options& options) {
  std::vector<Alignment> alignments;
  for (const Pair& pair : pairs) alignments.push_back(align_reference(pair, options));
  return alignments;
}

/// The score that an alignment's CIGAR earns, without end bonuses.
inline int replay(const Pair& pair, const Alignment& alignment, const Scoring& scoring) {
  std::uint32_t query = alignment.query_begin;
  std::uint32_t target = alignment.target_begin;
  int score = 0;
  for (const auto [edit, length] : alignment.cigar) {
    if (edit == Edit::match) {
      for (std::uint32_t i = 0; i < length; ++i) {
        score += scoring(pair.query[query++], pair.target[target++]);
      }
    } else {
      score -= scoring.gaps_by_kind()[edit].of(length);
      (edit == Edit::insertion ? query : target) += length;
    }
  }
  if (query != alignment.query_end || target != alignment.target_end) {
    throw std::logic_error("the CIGAR does not span the alignment");
  }
  return score;
}

}  // namespace weft::sw
