#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <map>

#include <weft/kernels/stock.hpp>
#include <weft_designs/load.hpp>

#include "support/refuses.hpp"
#include "support/scratch.hpp"
#include "tuner/explore/explain.hpp"
#include "tuner/explore/explore.hpp"
#include "tuner/store/identity.hpp"
#include "tuner/trials/meters.hpp"

namespace weft::tuner {
namespace {

using ::testing::HasSubstr;
using testing::refuses;

/// A harness whose `grain` setting says what it does: 101 to 104 are four kinds of failure, and a
/// value below 100 uses that many megabytes.
class FakeHarness final : public Harness {
 public:
  explicit FakeHarness(const Design& design)
      : grain_(std::stoi(design.modules[0].settings.at("grain"))) {}

  void run() override {
    if (grain_ == 101) std::raise(SIGKILL);
    if (grain_ == 102) pause();
    if (grain_ == 103) throw Error("out of luck");
    held_.assign(static_cast<std::size_t>(grain_ % 100) << 20, 1);
  }

  std::string check() override { return grain_ == 104 ? "output 0 differs" : ""; }
  Report report() const override { return {}; }

 private:
  int grain_;
  std::vector<char> held_;
};

class Exploring : public ::testing::Test {
 protected:
  testing::Scratch folder;
  Registry registry;
  Store store = Store::open_or_create(folder.path("new/s.db"));
  SearchOptions options{.threads = {1}, .targets = {run_here().at(kRunSimd)}, .trial_seconds = 3};

  Exploring() { add_stock_kernels(registry); }

  TuningResult explore_grains(const std::string& grains, const char* code = "") {
    const designs::Space space = designs::load(
        folder.write("a.design", "design a { module m = escape_time { grain = " + grains +
                                     " } input -> m -> output }"),
        registry);
    Subject subject{space, space, registry, setup_of(space, code)};
    subject.setup.objective = Objective::memory;
    const Input input{"stage", "", [] {
                        Workload workload;
                        workload.harness = [](const Design& design, const Registry&) {
                          return std::make_unique<FakeHarness>(design);
                        };
                        return workload;
                      }};
    Progress progress(true);
    return explore(subject, {&input, 1}, options, {}, {1, 1}, store, progress).front();
  }
};

TEST_F(Exploring, RecordsEachKindOfFailureAndGoesOn) {
  const TuningResult result = explore_grains("101 | 24 | 102 | 103 | 104 | 8");
  const std::vector<Study> stored = store.studies();
  std::map<std::string, std::string> outcomes;
  for (const Trial& trial : stored.at(0).standings())
    outcomes[trial.settings.at("m.grain")] =
        fmt::format("{} {}", name_of(trial.outcome), trial.fault);
  EXPECT_EQ(outcomes, (decltype(outcomes){{"101", "crashed Killed"},
                                          {"102", "hung stopped after 3.0 s"},
                                          {"103", "crashed out of luck"},
                                          {"104", "wrong output 0 differs"},
                                          {"24", "correct "},
                                          {"8", "correct "}}));
  EXPECT_EQ(result.winner().trial.settings.at("m.grain"), "8");
  EXPECT_NEAR(result.winner().trial.cost, 8 << 20, 5 << 20);
  EXPECT_THAT(explain(result), HasSubstr("6 points tried, 1 wrong, 2 crashed, 1 hung"));
}

TEST_F(Exploring, NamesNoWinnerIfNothingRuns) {
  const TuningResult result = explore_grains("103 | 104");
  EXPECT_TRUE(refuses([&] { overall_winner({&result, 1}); }, "no point of a ran correctly"));
}

TEST_F(Exploring, ResumesOnlyFromCurrentTrials) {
  options.budget = 2;
  EXPECT_EQ(explore_grains("1..4").resumed, 0);
  options.budget = 3;
  const TuningResult again = explore_grains("1..4");
  EXPECT_EQ(again.resumed, 2);
  EXPECT_EQ(std::ranges::count(again.study.trials, Phase::search, &Trial::phase), 3);
  options.budget = 1;
  EXPECT_EQ(explore_grains("1..4", "another kernel").resumed, 0);
  EXPECT_EQ(explore_grains("1..5").resumed, 0);
}

TEST_F(Exploring, StartsWhereItIsToldAndStopsOnAPlateau) {
  options.starts = {"m.grain=14"};
  options.plateau = 2;
  const TuningResult result = explore_grains("1 | 10..16");
  EXPECT_EQ(result.study.trials.at(1).settings.at("m.grain"), "14");
  EXPECT_EQ(result.stop, Stop::plateau);
  EXPECT_EQ(result.study.standings().size(), 3);
  EXPECT_THAT(explain(result), HasSubstr("No gain"));
  EXPECT_TRUE(refuses([&] { explore_grains("1 | 2"); }, "not a point of the space"));
}

TEST(EnergyMeter, AddsPackagesAndTheirMemoryAndFollowsACounterThatWraps) {
  const testing::Scratch folder;
  const auto zone = [&](const std::string& name, const char* kind, const char* microjoules) {
    std::filesystem::create_directory(folder.path(name));
    folder.write(name + "/name", kind);
    folder.write(name + "/max_energy_range_uj", "10000000\n");
    folder.write(name + "/energy_uj", microjoules);
  };
  EXPECT_TRUE(EnergyMeter(folder.path("absent")).empty());
  zone("intel-rapl:0", "package-0\n", "1000000\n");
  zone("intel-rapl:1", "package-1\n", "9000000\n");
  zone("intel-rapl:0:0", "core\n", "0\n");
  zone("intel-rapl:0:1", "dram\n", "0\n");
  zone("intel-rapl:2", "psys\n", "0\n");
  const double joules = EnergyMeter(folder.path("")).joules_of([&] {
    zone("intel-rapl:0", "package-0\n", "3000000\n");
    zone("intel-rapl:1", "package-1\n", "500000\n");
    zone("intel-rapl:0:0", "core\n", "700000\n");
    zone("intel-rapl:0:1", "dram\n", "250000\n");
    zone("intel-rapl:2", "psys\n", "9000000\n");
  });
  EXPECT_NEAR(joules, 3.75, 1e-9);
}

TEST(EnergyMeter, CountsOnlyTheGpuThatTrialsRunOn) {
  // Millijoules by PCI address. CUDA's first GPU is the second on the bus.
  static std::map<std::string, unsigned long long> used{{"0000:01:00.0", 0}, {"0000:02:00.0", 0}};
  const auto find = +[](const char* /*library*/, const char* name) {
    const auto erased = [](auto function) { return reinterpret_cast<void*>(+function); };
    const std::map<std::string, void*> functions{
        {"cuInit", erased([](unsigned) { return 0; })},
        {"cuDeviceGet", erased([](int* gpu, int ordinal) { return *gpu = 2 - ordinal, 0; })},
        {"cuDeviceGetPCIBusId", erased([](char* address, int size, int gpu) {
           return std::snprintf(address, size, "0000:%02d:00.0", gpu), 0;
         })},
        {"nvmlInit_v2", erased([] { return 0; })},
        {"nvmlDeviceGetHandleByPciBusId_v2",
         erased([](const char* address, void** gpu) { return *gpu = &used.at(address), 0; })},
        {"nvmlDeviceGetTotalEnergyConsumption", erased([](void* gpu, unsigned long long* total) {
           return *total = *static_cast<unsigned long long*>(gpu), 0;
         })}};
    return functions.at(name);
  };
  EnergyMeter meter(testing::Scratch().path("absent"));
  meter.add_gpu(*find);
  const double joules = meter.joules_of([] {
    used["0000:01:00.0"] += 70'000;
    used["0000:02:00.0"] += 2000;
  });
  EXPECT_DOUBLE_EQ(joules, 2);
}

TEST(Store, LeavesAFileThatIsNotItsOwnUnchanged) {
  const testing::Scratch folder;
  const auto refused = [&](const char* name, const char* words) {
    const std::string before = folder.read(name);
    EXPECT_TRUE(refuses([&] { Store::open_or_create(folder.path(name)); }, words));
    EXPECT_EQ(folder.read(name), before);
  };
  folder.write("text", "not a database, but precious");
  refused("text", "not a database");
  sqlite::Database(folder.path("other"), true).execute("CREATE TABLE mine (x)");
  refused("other", "is not a store");
  Store::open_or_create(folder.path("later"));
  sqlite::Database(folder.path("later"), true).execute("PRAGMA user_version = 2");
  refused("later", "has version 2");
}

}  // namespace
}  // namespace weft::tuner
