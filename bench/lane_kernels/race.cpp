// Times one of the examples beside its peers, on one thread and in CPU time, and prints rows for
// bench/report.py. The arguments are the example, and then the settings of each point to time.
#include <fmt/core.h>
#include <oneapi/tbb/task_arena.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <span>
#include <string>
#include <vector>

#include <weft/core/host_clock.hpp>
#include <weft/pipeline/graph.hpp>
#include <weft_designs/load.hpp>

#include "bench/lane_kernels/peers.hpp"
#include "bvh_kernels.hpp"
#include "edit_distance_kernels.hpp"
#include "forest_kernels.hpp"
#include "photons_kernels.hpp"
#include "runge_kutta_kernels.hpp"

namespace weft::bench {
namespace {

constexpr int kRounds = 5;

struct Request {
  std::string example;
  std::vector<std::string> points;
  Registry kernels;
};

template <class Out>
struct Runner {
  std::string name;
  std::function<std::span<const Out>()> run;
  std::vector<double> seconds;

  double median() const {
    std::vector<double> sorted = seconds;
    std::ranges::sort(sorted);
    return sorted[sorted.size() / 2];
  }
};

/// The peers round differently, so a few of their items take another branch.
template <class Out>
void expect_agreement(const Runner<Out>& runner, std::span<const Out> got,
                      std::span<const Out> expected, auto agree) {
  std::size_t different = 0;
  for (std::size_t i = 0; i < expected.size(); ++i) different += agree(got[i], expected[i]) ? 0 : 1;
  if (different > (std::is_integral_v<Out> ? 0 : expected.size() / 1000)) {
    throw Error("{} differs from the scalar code in {} items", runner.name, different);
  }
}

/// `peers` are the scalar function and the two of ISPC, which all take `more` after the outputs.
template <class In, class Out, class... More>
void race(const Request& request, const std::vector<In>& items, const std::any& context, auto agree,
          const std::array<void (*)(const In*, int, Out*, More...), 3>& peers,
          std::type_identity_t<More>... more) {
  std::vector<Out> outputs(items.size());
  std::vector<Runner<Out>> runners;
  for (std::size_t i = 0; const char* name : {"scalar", "ISPC", "ISPC, double width"}) {
    runners.push_back({name, [&, peer = peers[i++]] {
                         peer(items.data(), static_cast<int>(items.size()), outputs.data(),
                              more...);
                         return std::span<const Out>(outputs);
                       }});
  }
  const designs::Space space =
      designs::load(fmt::format("{0}/examples/{1}/{1}.design", WEFT_SOURCE_DIR, request.example),
                    request.kernels);
  for (const std::string& point : request.points) {
    const auto graph =
        std::make_shared<Graph<In, Out>>(space.design({point}), request.kernels, context);
    runners.push_back(
        {point.empty() ? "default" : point, [&items, graph] { return graph->run(items); }});
  }

  std::vector<Out> expected;
  for (int round = 0; round < kRounds; ++round) {
    for (Runner<Out>& runner : runners) {
      const double start = host_seconds();
      const std::span<const Out> got = runner.run();
      runner.seconds.push_back(host_seconds() - start);
      if (expected.empty()) expected.assign(got.begin(), got.end());
      expect_agreement<Out>(runner, got, expected, agree);
    }
  }

  const auto& ispc = runners[1].median() < runners[2].median() ? runners[1] : runners[2];
  const double per_item = 1e9 / static_cast<double>(items.size());
  for (const Runner<Out>& ours : std::span(runners).subspan(peers.size())) {
    for (const Runner<Out>* peer : {&std::as_const(runners).front(), &ispc}) {
      fmt::print("{}\tns an item\t{:.1f}\t{}\t{:.1f}\t{:.3f}\t{}\n", request.example,
                 ours.median() * per_item, peer->name, peer->median() * per_item,
                 peer->median() / ours.median(), ours.name);
    }
  }
}

// Each batch, with its outputs, takes at least 64 MB.

void race_edit_distance(Request& request) {
  edit_distance::add_kernels(request.kernels);
  const auto batch = edit_distance::similar_pairs(1 << 20, 1);
  race(request, batch.items, {}, std::equal_to{},
       std::array{distances_scalar, distances_ispc, distances_wide_ispc});
}

void race_forest(Request& request) {
  forest::add_kernels(request.kernels);
  const auto batch = forest::random_forest(1 << 19, 1);
  race(request, batch.items, &batch.context, std::equal_to{},
       std::array{votes_scalar, votes_ispc, votes_wide_ispc}, batch.context.nodes.data(),
       batch.context.trees);
}

void race_photons(Request& request) {
  photons::add_kernels(request.kernels);
  const auto agree = [](photons::Fate a, photons::Fate b) { return a.steps == b.steps; };
  race(request, photons::numbered_seeds(1 << 22, 1), {}, agree,
       std::array{fates_scalar, fates_ispc, fates_wide_ispc}, photons::kThickness);
}

void race_bvh(Request& request) {
  bvh::add_kernels(request.kernels);
  const auto batch = bvh::rays_among_spheres(1 << 21, 1);
  const auto agree = [](bvh::Hit a, bvh::Hit b) { return a.leaf == b.leaf; };
  race(request, batch.items, &batch.context, agree,
       std::array{hits_scalar, hits_ispc, hits_wide_ispc}, batch.context.data());
}

void race_runge_kutta(Request& request) {
  using runge_kutta::Solution;
  runge_kutta::add_kernels(request.kernels);
  const auto agree = [](Solution a, Solution b) {
    return std::abs(a.final[0] - b.final[0]) < 1e-3;
  };
  race(request, runge_kutta::random_oscillators(1'400'000, 1), {}, agree,
       std::array{solutions_scalar, solutions_ispc, solutions_wide_ispc}, runge_kutta::kEndTime,
       runge_kutta::kTolerance);
}

}  // namespace
}  // namespace weft::bench

int main(int count, char** words) try {
  using namespace weft::bench;
  const std::map<std::string, void (*)(Request&)> races{{"bvh", race_bvh},
                                                        {"edit_distance", race_edit_distance},
                                                        {"forest", race_forest},
                                                        {"photons", race_photons},
                                                        {"runge_kutta", race_runge_kutta}};
  if (count < 3 || !races.contains(words[1])) throw weft::Error("give an example, and its points");
  Request request{words[1], {words + 2, words + count}};
  tbb::task_arena(1).execute([&] { races.at(request.example)(request); });
} catch (const weft::Error& error) {
  fmt::print(stderr, "bench: {}\n", error.what());
  return 1;
}
