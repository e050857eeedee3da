// Measures the projects in examples/, under points of their own design files.
#include <algorithm>
#include <memory>
#include <string>
#include <vector>

#include <weft_designs/load.hpp>

#include "bench/kernels/contest.hpp"
#include "bench/kernels/photons_in_highway.hpp"
#include "cloud.hpp"
#include "spmv.hpp"

namespace weft::bench {
namespace {

const Registry& kernels() {
  static const Registry registry = [] {
    Registry both;
    cloud::add_kernels(both);
    spmv::add_kernels(both);
    return both;
  }();
  return registry;
}

Design design_of(const std::string& example, const std::string& settings) {
  return designs::load(fmt::format("{0}/examples/{1}/{1}.design", WEFT_SOURCE_DIR, example),
                       kernels())
      .design({settings});
}

/// Registers `entry`, with a graph that runs on `inputs` as its work.
template <class In, class Out>
void enter_graph(Entry entry, const Design& design, const std::any& context,
                 const std::vector<In>& inputs, const std::vector<Out>& expected, auto agree) {
  const auto graph = std::make_shared<Graph<In, Out>>(design, kernels(), context);
  entry.run = [graph, &inputs] {
    graph->run(inputs);
    return graph->report().modules.front().counters.lanes;
  };
  entry.is_right = [graph, &inputs, &expected, agree] {
    return std::ranges::equal(graph->run(inputs), expected, agree);
  };
  enter(entry);
}

void enter_cloud() {
  static const std::vector<std::uint32_t> seeds = cloud::Walk::generate(1 << 16, 1).items;
  static std::vector<cloud::Fate> fates;
  static std::vector<cloud::Fate> through;
  double steps = 0;
  for (const std::uint32_t seed : seeds) {
    steps += fates.emplace_back(cloud::Walk::reference(seed)).steps;
    if (fates.back().depth > cloud::kThickness) through.push_back(fates.back());
  }
  for (const std::string compaction : {"none", "refill", "repack"}) {
    enter_graph(
        {"examples/cloud", compaction == "none" ? "peer none" : compaction, "G steps/s", steps},
        design_of("cloud", "walk.compaction=" + compaction), {}, seeds, through, std::equal_to{});
  }
  for (const bool refill : {false, true}) {
    const std::string contest =
        refill ? "write once/photons, refill" : "write once/photons, no compaction";
    const auto results = std::make_shared<std::vector<cloud::Fate>>(seeds.size());
    const auto is_right = [=] {
      return std::exchange(*results, std::vector<cloud::Fate>(seeds.size())) == fates;
    };
    const Schedule schedule{.compaction =
                                refill ? Compaction(compaction::Refill{}) : compaction::None{}};
    enter({contest, "weft", "G steps/s", steps,
           [=] { return ItemRunner<cloud::Walk>()(seeds, *results, {}, schedule); }, is_right});
    enter({contest, "peer Highway", "G steps/s", steps,
           [=] { return walk_in_highway(seeds, *results, refill), Counters{}; }, is_right});
  }
}

void enter_spmv() {
  static const spmv::Multiply::Workload graph = spmv::Multiply::generate(100'000, 1);
  static const std::vector<spmv::Row> rows = items_of(graph.items);
  static std::vector<float> expected;
  double entries = 0;
  for (const spmv::Row row : rows) {
    expected.push_back(spmv::Multiply::reference(row, graph.context));
    entries += static_cast<double>(row.size());
  }
  const std::string plain =
      "multiply.variant.from_256=per_lane multiply.balancing=static multiply.compaction=none";
  for (const std::string& settings : {plain, std::string()}) {
    enter_graph({.contest = "examples/spmv on two threads",
                 .name = settings.empty() ? "weft" : "peer no strategies",
                 .unit = "G entries/s",
                 .work = entries,
                 .threads = 2},
                design_of("spmv", settings), &graph.context, rows, expected, spmv::Multiply::agree);
  }
}

[[maybe_unused]] const bool kEntered = (enter_cloud(), enter_spmv(), true);

}  // namespace
}  // namespace weft::bench
