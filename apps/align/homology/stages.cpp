#include "align/homology/stages.hpp"

#include <algorithm>
#include <memory>
#include <random>
#include <tuple>

#include <weft/kernels/smith_waterman/smith_waterman.hpp>
#include <weft/pipeline/aggregate.hpp>

#include "align/stages/checked.hpp"

namespace gpualign::homology {
namespace {

namespace sw = weft::sw;
using weft::Channel;

/// Cuts a long target into windows that overlap by the longest alignment that could score enough.
class EachTarget final : public weft::Stage<Query, Channel<Probe>> {
 public:
  explicit EachTarget(const Scope& scope) : scope_(scope) {}

 private:
  void fire(std::span<Query> queries) override {
    for (const Query& query : queries) {
      for (const bool reverse : {false, true}) probe_all(query, reverse);
    }
  }

  void probe_all(const Query& query, bool reverse) {
    const sw::Sequence strand = reverse ? query.reverse : query.forward;
    const std::int64_t spare = std::ssize(strand) * scope_.scoring.highest() - query.least_score;
    if (spare < 0) return;
    const std::size_t overlap = strand.size() + spare / scope_.scoring.gaps().extend;
    const std::size_t width = std::max<std::size_t>(4096, 8 * overlap);
    for (std::uint32_t target = 0; target < scope_.targets.symbols.size(); ++target) {
      for (sw::Sequence rest = scope_.targets.symbols[target];;
           rest = rest.subspan(width - overlap)) {
        emit(Probe{query.parent, target, strand, rest.first(std::min(width, rest.size())),
                   query.least_score, reverse});
        if (rest.size() <= width) break;
      }
    }
  }

  const Scope& scope_;
};

/// Gives the probes that score enough, or else their hits.
template <class Out>
class Prober final : public weft::Stage<Probe, Channel<Out>> {
 public:
  static std::vector<weft::Variant> variants() { return sw::SmithWaterman::variants(); }

  Prober(const Scope& scope, Strategies schedule)
      : targets_(scope.targets),
        schedule_(std::move(schedule)),
        options_{.scoring = scope.scoring,
                 .output = kTraces ? sw::Output::cigar : sw::Output::score} {}

 private:
  static constexpr bool kTraces = std::is_same_v<Out, Hit>;

  /// Lanes that share a query share its rows of the matrix too, so a long run of one goes alone.
  void fire(std::span<Probe> probes) override {
    constexpr std::ptrdiff_t kLongRun = 256;
    while (!probes.empty()) {
      const auto run = std::ranges::find_if(probes,
                                            [&](const Probe& each) {
                                              return each.query.data() != probes[0].query.data();
                                            }) -
                       probes.begin();
      const std::ptrdiff_t count = run >= kLongRun || probes.back().parent <= probes[0].parent + 1
                                       ? run
                                       : std::ssize(probes);
      align(probes.first(count));
      probes = probes.subspan(count);
    }
  }

  void align(std::span<Probe> probes) {
    pairs_.resize(probes.size());
    alignments_.resize(probes.size());
    std::ranges::transform(probes, pairs_.begin(),
                           [](const Probe& probe) { return sw::Pair{probe.query, probe.window}; });
    this->count(compute(sw::SmithWaterman(options_, pairs_, alignments_, workspace_), schedule_));
    for (std::size_t i = 0; i < probes.size(); ++i) {
      if (alignments_[i].score >= probes[i].score) report(probes[i], alignments_[i]);
    }
  }

  void report(Probe& probe, sw::Alignment& alignment) {
    if constexpr (kTraces) {
      const auto offset =
          static_cast<std::uint32_t>(probe.window.data() - targets_.symbols[probe.target].data());
      alignment.target_begin += offset;
      alignment.target_end += offset;
      this->emit(Hit{probe.parent, probe.target, probe.reverse, alignment});
    } else {
      probe.score = alignment.score;
      this->emit(probe);
    }
  }

  const Targets& targets_;
  const Strategies schedule_;
  const sw::Options options_;
  sw::Workspace workspace_;
  std::vector<sw::Pair> pairs_;
  std::vector<sw::Alignment> alignments_;
};

/// One probe for each target. Ties go to the earlier target, the forward strand, the earlier
/// window.
class KeepTop final : public weft::Aggregate<Probe, Channel<Probe>> {
 public:
  explicit KeepTop(const Scope& scope) : top_(scope.top), kept_(scope.targets.symbols.size()) {}

 private:
  void gather(std::uint32_t /*query*/, std::span<Probe> probes) override {
    const auto rank = [](const Probe& probe) {
      return std::tuple(-probe.score, probe.target, probe.reverse, probe.window.data());
    };
    std::ranges::make_heap(probes, std::greater(), rank);
    std::size_t left = probes.size();
    for (std::size_t count = 0; count < top_ && left > 0; --left) {
      std::ranges::pop_heap(probes.first(left), std::greater(), rank);
      const Probe& best = probes[left - 1];
      if (kept_[best.target]) continue;
      kept_[best.target] = true;
      ++count;
      emit(best);
    }
    for (const Probe& probe : probes.subspan(left)) kept_[probe.target] = false;
  }

  const std::size_t top_;
  std::vector<bool> kept_;
};

/// Two random proteins, and `size` targets whose lengths are spread as in a database.
struct RandomProteins {
  Targets targets;
  Scope context{targets, sw::Scoring::protein(), 50};
  Targets queries;
  std::vector<Query> items;

  RandomProteins(std::size_t size, std::uint64_t seed) {
    std::mt19937_64 random(seed);
    const auto add = [&](Targets& to, double length) {
      std::string letters(static_cast<std::size_t>(length) + 1, 'A');
      for (char& letter : letters) letter = context.scoring.letters()[random() % 20];
      to.add("random", letters, context.scoring);
    };
    while (targets.titles.size() < size)
      add(targets, std::lognormal_distribution(5.3, 0.7)(random));
    for (const double length : {60, 180}) add(queries, length);
    for (const std::uint32_t i : {0, 1}) items.push_back({i, queries.symbols[i]});
  }
};

}  // namespace

void add_kernels(weft::Registry& registry) {
  weft::KernelEntry first = weft::entry_for<EachTarget, Scope>();
  first.oracle = std::make_shared<weft::Oracle>(weft::Oracle{
      .generate =
          [](std::size_t size, std::uint64_t seed) {
            return weft::sample_of<Query>(std::make_shared<RandomProteins>(size, seed));
          },
      .suite = [] { return std::vector<weft::SampleOrder>{{"proteins", 2048, 1}}; }});
  registry.add("each_target", std::move(first))
      .add("score_targets", checked_entry<Prober<Probe>, Probe, Scope>())
      .add("keep_top", weft::entry_for<KeepTop, Scope>())
      .add("align_targets", checked_entry<Prober<Hit>, Hit, Scope>());
}

}  // namespace gpualign::homology
