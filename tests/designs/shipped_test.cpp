#include <gtest/gtest.h>

#include <weft/kernels/fft/fft.hpp>
#include <weft/kernels/gemm/gemm.hpp>
#include <weft/kernels/segmented/segmented.hpp>
#include <weft/kernels/sort/sort.hpp>
#include <weft/kernels/stock.hpp>
#include <weft/pipeline/testbed.hpp>
#include <weft_designs/load.hpp>

namespace weft::testing {
namespace {

struct RaggedDesigns : ::testing::Test {
  Registry registry;

  RaggedDesigns() { add_stock_kernels(registry); }

  designs::Space load(const std::string& file, const std::string& name = "") const {
    return designs::load(WEFT_SOURCE_DIR "/designs/" + file + ".design", registry, {}, name)
        .given({});
  }
};

TEST_F(RaggedDesigns, TheirPointsAgreeWithTheReferenceOnEveryFamily) {
  for (const auto& space :
       {load("sort"), load("fft"), load("gemm"), load("reduce"), load("reduce", "scan")}) {
    for (std::uint64_t seed = 0; seed < 4; ++seed) {
      const Testbed testbed(space.design(), registry, 40, seed);
      for (const designs::Point& point : space.sample(6, seed)) {
        EXPECT_EQ(testbed.run(space.design_at(point)).fault, "") << space.settings_at(point);
      }
    }
  }
}

TEST_F(RaggedDesigns, ThePlainCallsHaveTheirFirstStrategies) {
  for (const auto& [name, schedule] : {std::pair{"sort", sort::default_schedule()},
                                       {"fft", fft::default_schedule()},
                                       {"gemm", gemm::default_schedule()},
                                       {"reduce", segmented::default_schedule()}}) {
    const Settings first =
        Schedule::parse(load(name).design().modules.at(0).settings, registry.at(name).variants)
            .settings();
    for (const auto& [key, value] : schedule.settings()) EXPECT_EQ(first.at(key), value) << name;
  }
}

TEST_F(RaggedDesigns, AModulesSpansFeedAnotherAndOutlastItsFirings) {
  Design design{.name = "d", .modules = {{"a", "sort"}, {"b", "scan"}}};
  design.chain({"input", "a", "b", "output"}).set("a.link.capacity=1").set("b.link.capacity=2");
  using Keys = std::span<const std::uint32_t>;
  const std::vector<std::uint32_t> keys{3, 1, 2, 9, 5};
  const std::vector<Keys> items{Keys(keys).first(3), {}, Keys(keys).last(2)};
  Graph<Keys, Keys> graph(design, registry);
  for (int batch = 0; batch < 2; ++batch) {
    std::vector<std::vector<std::uint32_t>> sums;
    for (const Keys item : graph.run(items)) sums.emplace_back(item.begin(), item.end());
    EXPECT_EQ(sums, (decltype(sums){{1, 3, 6}, {}, {5, 14}}));
  }
}

}  // namespace
}  // namespace weft::testing
