#include <weft/pipeline/gpu_stage.hpp>
#include <weft/pipeline/graph.hpp>

#include "cuda/on_device.hpp"
#include "support/refuses.hpp"

namespace weft::testing {
namespace {

/// Sends n - 1 round again, and emits every n that it sees.
struct CountDown : Stage<int, Channel<int, "more">, Channel<int, "seen">> {
  static std::vector<Variant> variants() { return {{kPerLane}}; }
  explicit CountDown(const Schedule& /*schedule*/) {}
  void fire(std::span<int> numbers) override {
    for (const int n : numbers) {
      emit<"seen">(n);
      if (n > 0) emit<"more">(n - 1);
    }
  }
};

/// It takes and emits arrays on the GPU. Only the links are under test, so it counts on the host.
struct CountDownOnGpu : cuda::Stage<int, Channel<int, "more">, Channel<int, "seen">> {
  using Stage::Stage;
  void fire(cuda::Array<int> numbers) override {
    std::vector<int> more;
    for (const int n : stream().download(numbers)) {
      if (n > 0) more.push_back(n - 1);
    }
    emit<"seen">(std::move(numbers));
    emit<"more">(stream().upload(std::span(more)));
  }
};

Registry count_down_kernels() {
  return Registry()
      .add("count_down", entry_for<CountDown>())
      .add_gpu_form("count_down", [](const std::any&, const Schedule&, std::any& stream) {
        return std::make_unique<CountDownOnGpu>(cuda::stream_in(stream));
      });
}

Design count_down_loop(std::string_view first, std::string_view second, Feedback limits) {
  Design design{.name = "d", .modules = {{"a", "count_down"}, {"b", "count_down"}}};
  design.chain({"input", "a.more", "b.seen", "output"}).chain({"a.seen", "output"});
  design.feed_back("b.more", "a", limits);
  return design.set(fmt::format("a.device={}", first)).set(fmt::format("b.device={}", second));
}

TEST_F(OnDevice, ALoopGivesTheSameItemsWhereverItsModulesRun) {
  const Registry registry = count_down_kernels();
  const std::vector<int> batch(1000, 6);
  std::vector<int> expected;
  for (int n = 0; n <= 6; ++n) expected.insert(expected.end(), batch.size(), n);
  // So little memory that a module fires several times in each round.
  const auto stream = std::make_shared<cuda::Stream>(std::make_shared<cuda::Gpu>(0, 1 << 17));
  for (const std::string_view first : {"cpu", "gpu"}) {
    for (const std::string_view second : {"cpu", "gpu"}) {
      const auto loop = [&](Feedback limits) {
        return count_down_loop(first, second, limits).set("a.link.capacity=100");
      };
      Graph<int, int> graph(loop({.rounds = 3, .items = 1000}), registry, {}, stream);
      for (int repeat = 0; repeat < 2; ++repeat) {
        const std::span<int> seen = graph.run(batch);
        std::ranges::sort(seen);
        EXPECT_TRUE(std::ranges::equal(seen, expected)) << first << ' ' << second;
      }
      EXPECT_EQ(graph.report().modules[0].counters.items_on_gpu, first == "gpu" ? 8000 : 0);
      const auto run_with = [&](Feedback limits) {
        Graph<int, int>(loop(limits), registry, {}, stream).run(batch);
      };
      EXPECT_TRUE(refuses([&] { run_with({.rounds = 2}); }, "within 2 rounds"));
      EXPECT_TRUE(refuses([&] { run_with({.items = 999}); }, "more than 999 items"));
    }
  }
}

}  // namespace
}  // namespace weft::testing
