// The split, against simulated devices on a virtual clock.
#include <gtest/gtest.h>

#include <algorithm>
#include <limits>
#include <map>
#include <vector>

#include <weft/pipeline/split.hpp>

#include "support/random.hpp"

namespace weft {
namespace {

/// A piece first takes its thread, and then waits its turn for the device.
struct SimulatedGpu {
  double fixed;        ///< seconds of the thread
  double driver_rate;  ///< items a second
  double rate;
  double slowing = 1;  ///< from half time on

  /// What it adds to the cores that drive it, at best: with pieces so large that `fixed` vanishes.
  double gain(double core_rate, int drivers, bool late) const {
    const double own = late ? rate / slowing : rate;
    return std::min(drivers / (1 / driver_rate + 1 / own), own) - drivers * core_rate;
  }
};

struct Hardware {
  int threads;
  double core_rate;
  std::vector<SimulatedGpu> gpus;
  double core_slowing = 1;
  bool fills_gpus = false;

  /// In items a second, over every way to give threads to the GPUs.
  double best_rate(bool late) const {
    const double core = late ? core_rate / core_slowing : core_rate;
    std::vector<double> gains(threads + 1);  // by the threads that may be used
    for (const SimulatedGpu& gpu : gpus) {
      for (int all = threads; all > 0; --all) {
        for (int own = 1; own <= all; ++own) {
          gains[all] = std::max(gains[all], gains[all - own] + gpu.gain(core, own, late));
        }
      }
    }
    return threads * core + gains.back();
  }
};

/// Runs pieces as weft::stream does: in order, two for each thread in flight.
class Simulation {
 public:
  static constexpr double kHalfTime = 20;

  static constexpr std::size_t kFullPiece = 1 << 18;  ///< if the machine fills its GPUs

  std::vector<double> items_done;  ///< by side
  double items_in_full_pieces = 0;
  std::size_t max_items_held = 0;

  explicit Simulation(Hardware machine)
      : items_done(machine.gpus.size() + 1),
        machine_(std::move(machine)),
        split_({.threads = machine_.threads,
                .most = machine_.fills_gpus ? kFullPiece : 1 << 20,
                .fills_gpus = machine_.fills_gpus}),
        free_(machine_.threads),
        gpu_free_(machine_.gpus.size()) {
    for (std::size_t i = 0; i < machine_.gpus.size(); ++i) split_.add_gpu();
  }

  /// Its time over the least that any split could take.
  double run() {
    double left = kHalfTime * (machine_.best_rate(false) + machine_.best_rate(true));
    std::vector<double> written(2 * free_.size());
    while (left >= 1) {
      double& thread = *std::ranges::min_element(free_);
      const double start = std::max(thread, written[written.size() - 2 * free_.size()]);
      report_until(start);
      Split::Piece piece = split_.next();
      piece.items = std::min(piece.items, static_cast<std::size_t>(left));
      left -= static_cast<double>(piece.items);
      items_done[piece.side] += static_cast<double>(piece.items);
      thread = end_of(piece, start);
      running_.emplace(thread, std::pair(piece, thread - start));
      written.push_back(std::max(written.back(), thread));
      held_.emplace(written.back(), piece);
      items_held_ += piece.items;
      max_items_held = std::max(max_items_held, items_held_);
      if (piece.items == kFullPiece) items_in_full_pieces += kFullPiece;
    }
    return written.back() / (2 * kHalfTime);
  }

  const Split& split() const { return split_; }

 private:
  double end_of(const Split::Piece& piece, double start) {
    const double work = static_cast<double>(piece.items) * (0.95 + 0.1 * random_.unit());
    const bool late = start > kHalfTime;
    if (piece.side == Split::kCpu)
      return start + work / machine_.core_rate * (late ? machine_.core_slowing : 1);
    const SimulatedGpu& gpu = machine_.gpus[piece.side - 1];
    const double ready = start + gpu.fixed + work / gpu.driver_rate;
    return reserve(gpu_free_[piece.side - 1], ready, work / gpu.rate * (late ? gpu.slowing : 1));
  }

  /// Takes the device's idle moments from `from` on, until they add up. `busy` maps ends to starts.
  static double reserve(std::map<double, double>& busy, double from, double seconds) {
    double at = from;
    for (auto next = busy.lower_bound(from); next != busy.end() && next->second < at + seconds;
         next = busy.erase(next)) {
      seconds -= std::max(next->second - at, 0.0);
      from = std::min(from, next->second);
      at = next->first;
    }
    busy[at + seconds] = from;
    return at + seconds;
  }

  void report_until(double now) {
    for (; !running_.empty() && running_.begin()->first <= now; running_.erase(running_.begin())) {
      const auto& [piece, seconds] = running_.begin()->second;
      split_.record(piece, seconds);
    }
    for (; !held_.empty() && held_.begin()->first <= now; held_.erase(held_.begin())) {
      split_.release(held_.begin()->second);
      items_held_ -= held_.begin()->second.items;
    }
  }

  Hardware machine_;
  Split split_;
  testing::Random random_{1};
  std::vector<double> free_;
  std::vector<std::map<double, double>> gpu_free_;
  std::multimap<double, std::pair<Split::Piece, double>> running_;
  std::multimap<double, Split::Piece> held_;  ///< by the time at which each is written
  std::size_t items_held_ = 0;
};

void expect_near_the_best(const Hardware& machine) {
  const double ratio = Simulation(machine).run();
  EXPECT_LT(ratio, 1.05);
  EXPECT_GT(ratio, 0.98) << "nothing beats the best";
}

TEST(Split, IsNearTheBestWithAFastGpu) {
  expect_near_the_best({16, 1e4, {{1e-3, 1e7, 1e6}}});
  expect_near_the_best({2, 1e4, {{1e-3, 1e7, 1e6}}});
  expect_near_the_best({1, 1e4, {{1e-3, 1e7, 1e6}}});
}

TEST(Split, IsNearTheBestWhenTheDriversAreTheLimit) {
  expect_near_the_best({16, 5e5, {{5e-4, 1e6, 1e8}}});
}

TEST(Split, IsNearTheBestWhenTheSidesAreAlike) {
  expect_near_the_best({8, 1e5, {{2e-3, 4e6, 8e5}}});
}

TEST(Split, IsNearTheBestWhenItemsAreLong) { expect_near_the_best({16, 10, {{1e-3, 1e6, 2000}}}); }

TEST(Split, IsNearTheBestWithUnequalGpus) {
  expect_near_the_best({16, 1e5, {{1e-3, 1e7, 3e6}, {2e-3, 1e7, 1e6}, {1e-3, 1e7, 2e4}}});
}

TEST(Split, FollowsAGpuThatSlowsDownMidway) {
  for (const double slowing : {2.0, 5.0, 12.0})
    expect_near_the_best({8, 1e5, {{1e-3, 1e7, 1e6, slowing}}});
}

TEST(Split, FollowsACpuThatSlowsDownMidway) {
  expect_near_the_best({8, 1e5, {{1e-3, 2e5, 5e5}}, 4});
}

TEST(Split, TakesUpAGpuThatRecovers) { expect_near_the_best({8, 1e5, {{1e-3, 1e7, 5e4, 0.05}}}); }

TEST(Split, LeavesOutAGpuThatIsSlowerThanItsDriversCore) {
  const Hardware machine{4, 1e5, {{1e-3, 1e7, 1e3}}};
  expect_near_the_best(machine);
  Simulation simulation(machine);
  simulation.run();
  EXPECT_LT(simulation.items_done[1], simulation.items_done[0] / 1000);
}

TEST(Split, FitsTheFixedCostAndTheRate) {
  Simulation simulation({1, 1e4, {{5e-3, std::numeric_limits<double>::infinity(), 1e6}}});
  simulation.run();
  EXPECT_NEAR(simulation.split().fit_of(1).fixed_seconds(), 5e-3, 2e-3);
  EXPECT_NEAR(simulation.split().fit_of(1).seconds_per_item(), 1e-6, 1e-7);
}

TEST(Split, FillsAFastGpuWithMemoryThatDoesNotGrowWithTheThreads) {
  for (const int threads : {16, 64}) {
    Simulation simulation({threads, 2.5e4, {{1e-3, 2e7, 1e7}}, 1, true});
    EXPECT_LT(simulation.run(), 1.05) << threads;
    EXPECT_GT(simulation.items_in_full_pieces, 0.98 * simulation.items_done[1]) << threads;
    EXPECT_LT(simulation.max_items_held, 2 * Split::kMaxHeld * Simulation::kFullPiece) << threads;
  }
}

TEST(Split, KeepsTheCpusPiecesSmallBesideAGpuThatIsTooSlowToFill) {
  Simulation simulation({64, 1e5, {{1e-3, 1e7, 1e6}}, 1, true});
  EXPECT_LT(simulation.run(), 1.05);
  EXPECT_LT(simulation.max_items_held, Split::kMaxHeld * Simulation::kFullPiece);
}

TEST(Split, StartsWithThreeBatchesInFlightOnAGpu) {
  Split split({.threads = 16, .fills_gpus = true});
  const std::size_t gpu = split.add_gpu();
  int on_gpu = 0;
  for (int i = 0; i < 16; ++i) on_gpu += split.next().side == gpu ? 1 : 0;
  EXPECT_EQ(on_gpu, 3);
}

TEST(Split, WithoutTheCpuFillsAllGpusButAMuchSlowerOne) {
  Split split({.threads = 4, .use_cpu = false, .most = 1000, .fills_gpus = true});
  const std::vector<double> rates{0, 1000, 900, 100};
  std::vector<std::size_t> sizes(rates.size());
  while (split.add_gpu() < 3) continue;
  for (int i = 0; i < 30; ++i) {
    const Split::Piece piece = split.next();
    sizes[piece.side] = piece.items;
    split.record(piece, static_cast<double>(piece.items) / rates[piece.side]);
    split.release(piece);
  }
  EXPECT_EQ(sizes, (std::vector<std::size_t>{0, 1000, 1000, 100}));
}

TEST(Split, GivesARetiredGpusWorkToTheCpu) {
  Split split({.threads = 4, .use_cpu = false, .alone = 100});
  const std::size_t gpu = split.add_gpu();
  for (int i = 0; i < 10; ++i) EXPECT_EQ(split.next().side, gpu);
  split.retire(gpu);
  const Split::Piece piece = split.next();
  EXPECT_EQ(piece.side, Split::kCpu);
  EXPECT_EQ(piece.items, 100);
}

}  // namespace
}  // namespace weft
