#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>

#include <weft/custom.hpp>

namespace weft {
namespace {

using ::testing::ElementsAre;

const auto kIsOdd = [](int n) { return n % 2 != 0; };
const auto kCountUp = [](int n, const auto& emit) {
  for (int i = 1; i <= n; ++i) emit(i);
};

TEST(Chain, TakesEachItemThroughAllItsStepsBeforeTheNext) {
  std::string calls;
  const auto noting = [&](char step) { return [&calls, step](int n) { return calls += step, n; }; };
  std::vector<int> results;
  each<int>()
      .map(noting('a'))
      .filter(kIsOdd)
      .flat_map<int>(kCountUp)
      .map(noting('b'))
      .run(std::vector{1, 2, 3}, [&](int n) { results.push_back(n); });
  EXPECT_THAT(results, ElementsAre(1, 1, 2, 3));
  EXPECT_EQ(calls, "abaabbb");
}

TEST(Chain, GivesTheSameAsItsStepsLinkedInAnyWay) {
  const auto square = [](int n) { return std::int64_t{n} * n; };
  const auto whole = each<int>().filter(kIsOdd).flat_map<int>(kCountUp).map(square).reduce(
      std::int64_t{7}, std::plus{});
  Registry registry;
  registry.add("odd", each<int>().filter(kIsOdd).entry())
      .add("count_up", each<int>().flat_map<int>(kCountUp).entry())
      .add("square", each<int>().map(square).entry())
      .add("sum", each<std::int64_t>().reduce(std::int64_t{7}, std::plus{}).entry());
  const std::vector numbers{3, 4, 0, 101};
  ASSERT_EQ(whole.run(numbers), 7 + 14 + 101 * 102 * 203 / 6);
  for (const std::string link : {".link=fused", ".link.capacity=1", ".link.capacity=1000"}) {
    Design design{.modules = {{"a", "odd"}, {"b", "count_up"}, {"c", "square"}, {"d", "sum"}}};
    design.chain({"input", "a", "b", "c", "d", "output"})
        .set('b' + link)
        .set('c' + link)
        .set('d' + link);
    Graph<int, std::int64_t> graph(design, registry);
    EXPECT_THAT(graph.run(numbers), ElementsAre(whole.run(numbers)));
    EXPECT_THAT(graph.run({}), ElementsAre(7));
  }
}

}  // namespace
}  // namespace weft
