// Global alignment of pairs that differ in 5% of their bases, by a plain call on one core: with
// CIGARs beside WFA2, and edit distances beside edlib.
#include <edlib.h>

#include <bindings/cpp/WFAligner.hpp>
#include <functional>
#include <string>
#include <vector>

#include <weft/kernels/smith_waterman/smith_waterman.hpp>

#include "bench/kernels/contest.hpp"
#include "support/random.hpp"

namespace weft::bench {
namespace {

struct GlobalCase {
  std::string contest;
  int pairs;
  int length;
  double differences;
  sw::Options options;
};

/// The differences are substitutions, and insertions and deletions of one base, in equal parts.
struct RelatedPairs {
  std::vector<std::string> texts;  ///< each query, and then its target
  std::vector<std::vector<sw::Symbol>> symbols;
  std::vector<sw::Pair> pairs;

  explicit RelatedPairs(const GlobalCase& given) {
    testing::Random random(1);
    for (int i = 0; i < given.pairs; ++i) {
      std::string query;
      const std::string target = random.text(given.length);
      for (const char base : target) {
        const int kind = random.chance(given.differences) ? random.between(1, 3) : 0;
        std::string others = "ACGT";
        std::erase(others, base);
        if (kind == 1 || kind == 2) query += random.text(1, others);
        if (kind == 0 || kind == 2) query += base;
      }
      for (const std::string& text : {query, target})
        symbols.push_back(given.options.scoring.encode(texts.emplace_back(text)));
      pairs.push_back({symbols.end()[-2], symbols.back()});
    }
  }
};

struct GlobalPeer {
  std::string name;
  std::function<int(std::string& query, std::string& target)> score;
};

/// Enters Weft and its peers. Each checks the other's scores.
void enter_global(const GlobalCase& given, const std::vector<GlobalPeer>& peers) {
  const Lazy<RelatedPairs> batch(given);
  const double cells = 1.0 * given.pairs * given.length * given.length;
  const auto prepare = [=] { benchmark::DoNotOptimize(batch.operator->()); };
  const auto agrees_with = [=](const auto& peer) {
    return [=] {
      const std::vector<sw::Alignment> found = sw::align(batch->pairs, given.options);
      for (std::size_t i = 0; i < found.size(); i += found.size() / 16 + 1) {
        if (found[i].score != peer(batch->texts[2 * i], batch->texts[2 * i + 1])) return false;
      }
      return true;
    };
  };
  const auto by_weft = [=] {
    benchmark::DoNotOptimize(sw::align(batch->pairs, given.options));
    return Counters{};
  };
  enter({given.contest, "weft", "GCUPS", cells, by_weft, agrees_with(peers.front().score), 1,
         prepare});
  for (const auto& [name, peer] : peers) {
    const auto by_peer = [batch, score = peer] {
      for (std::size_t i = 0; i < batch->texts.size(); i += 2)
        benchmark::DoNotOptimize(score(batch->texts[i], batch->texts[i + 1]));
      return Counters{};
    };
    enter({given.contest, "peer " + name, "GCUPS", cells, by_peer, agrees_with(peer), 1, prepare});
  }
}

auto by_wfa2(const sw::Scoring& scoring, wfa::WFAligner::MemoryModel memory) {
  const Lazy<wfa::WFAlignerGapAffine> aligner(-scoring(0, 0), -scoring(0, 1), scoring.gaps().open,
                                              scoring.gaps().extend, wfa::WFAligner::Alignment,
                                              memory);
  return [=](std::string& query, std::string& target) {
    aligner->setHeuristicNone();
    aligner->alignEnd2End(query, target);
    benchmark::DoNotOptimize(aligner->getAlignmentCigar());
    return aligner->getAlignmentScore();
  };
}

int by_edlib(const std::string& query, const std::string& target) {
  const EdlibAlignResult result =
      edlibAlign(query.data(), static_cast<int>(query.size()), target.data(),
                 static_cast<int>(target.size()), edlibDefaultAlignConfig());
  const int distance = result.editDistance;
  edlibFreeAlignResult(result);
  return -distance;
}

bool enter_global_contests() {
  for (const auto& [name, scoring] : {std::pair("Weft's scores", sw::Scoring::dna()),
                                      {"WFA2's scores", sw::Scoring::dna(0, 4, {6, 2})}}) {
    enter_global({std::string("smith_waterman/global 10 kb cigar, ") + name,
                  16,
                  10'000,
                  0.05,
                  {.scoring = scoring, .mode = sw::Mode::global, .output = sw::Output::cigar}},
                 {{"WFA2 high memory", by_wfa2(scoring, wfa::WFAligner::MemoryHigh)},
                  {"WFA2 medium memory", by_wfa2(scoring, wfa::WFAligner::MemoryMed)}});
  }
  const sw::Options edits{.scoring = sw::Scoring::edit_distance(), .mode = sw::Mode::global};
  for (const GlobalCase& each :
       {GlobalCase{"smith_waterman/edit distance 150, 128 MB", (128 << 20) / 300, 150, 0.05, edits},
        GlobalCase{"smith_waterman/edit distance 10 kb, 128 MB", (128 << 20) / 20'000, 10'000, 0.05,
                   edits},
        GlobalCase{"smith_waterman/edit distance 10 kb, 30% differences", 32, 10'000, 0.3, edits}})
    enter_global(each, {{"edlib", by_edlib}});
  return true;
}

[[maybe_unused]] const bool kEntered = enter_global_contests();

}  // namespace
}  // namespace weft::bench
