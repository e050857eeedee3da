#include <weft/cpu/execute.hpp>
#include <weft/kernels/write_once/escape_time.hpp>

#include <gtest/gtest.h>

#include <array>
#include <atomic>
#include <bit>
#include <numeric>

#include "cpu/walk.hpp"
#include "support/every_design.hpp"
#include "support/random.hpp"
#include "support/refuses.hpp"

namespace weft::testing {
namespace {

/// A divisible kernel: a polynomial hash of each item's steps, which depends on their order.
struct Digest {
  static constexpr std::uint64_t kGrain = 1 << 10;
  static constexpr std::uint64_t kBase = 0x9E3779B97F4A7C15;

  struct Part {
    std::uint64_t hash = 0;
    std::uint64_t scale = 1;
  };
  struct Result {
    std::uint64_t hash = 0;
    std::size_t parts = 0;
    std::string_view variant;
    std::atomic<int> visits = 0;
  };

  std::span<const Shape> shapes;
  std::span<Result> results;

  static std::vector<Variant> variants() { return {{.name = kPerLane}, {.name = kPerVector}}; }
  std::size_t size() const { return shapes.size(); }
  Shape shape(ItemIndex item) const { return shapes[item]; }

  void run(ItemList items, const Schedule& schedule, Counters& counters) const {
    for (const ItemIndex item : items) {
      join(item, std::array{run_part(item, 0, shapes[item].length, {}, counters)});
      results[item].variant = schedule.variant == kPerVector ? kPerVector : kPerLane;
    }
  }

  Part run_part(ItemIndex item, std::uint32_t begin, std::uint32_t end,
                const Schedule& /*schedule*/, Counters& counters) const {
    Part part;
    for (std::uint32_t step = begin; step < end; ++step) {
      part = {part.hash * kBase + (item ^ step), part.scale * kBase};
    }
    counters.useful_lane_steps += end - begin;
    counters.total_lane_steps += end - begin;
    return part;
  }

  void join(ItemIndex item, std::span<const Part> parts) const {
    Result& result = results[item];
    for (const Part& part : parts) result.hash = result.hash * part.scale + part.hash;
    result.parts = parts.size();
    ++result.visits;
  }
};
static_assert(DivisibleKernel<Digest>);
static_assert(SizedKernel<Walk> && !DivisibleKernel<Walk>);
static_assert(Kernel<EscapeTime> && !SizedKernel<EscapeTime>);

/// One batch for each of the three kernels, with what scalar loops make of it.
class Batch {
 public:
  static constexpr std::uint32_t kLimit = 200;

  explicit Batch(std::vector<Shape> shapes) : shapes_(std::move(shapes)) {
    Random random(shapes_.size());
    std::ranges::generate(table_, std::mt19937_64(1));
    for (ItemIndex item = 0; item < shapes_.size(); ++item) {
      points_.emplace_back(random.unit() * 6 - 3, random.unit() * 6 - 3);
      iterations_.push_back(escape_time(points_.back()));
      walks_.push_back(walk(item));
      digests_.push_back(digest(item));
      steps_ += shapes_[item].length;
    }
  }

  void check(const Schedule& schedule) const {
    check_escape_time(schedule);
    check_walk(schedule);
    check_digest(schedule);
    ASSERT_FALSE(::testing::Test::HasFailure())
        << shapes_.size() << " items on " << tbb::this_task_arena::max_concurrency()
        << " threads under " << describe(schedule);
  }

  /// Returns the occupancy.
  double check_escape_time(const Schedule& schedule) const {
    std::vector<std::uint32_t> iterations(points_.size());
    const Counters counters = execute(EscapeTime(points_, iterations, kLimit), schedule);
    EXPECT_EQ(iterations, iterations_);
    check_counters(counters, std::reduce(iterations_.begin(), iterations_.end(), std::uint64_t{0}));
    return counters.occupancy();
  }

  /// Returns the occupancy.
  double check_walk(const Schedule& schedule) const {
    std::vector<Walk::Result> results(shapes_.size());
    const Counters counters = execute(Walk{{}, shapes_, table_, results}, schedule);
    check_counters(counters, steps_ + shapes_.size());
    EXPECT_TRUE(std::ranges::equal(results, walks_, [](const auto& result, std::uint64_t hash) {
      return result.hash == hash && result.anticipated == 1 && result.finished == 1;
    }));
    return counters.occupancy();
  }

  std::vector<Digest::Result> check_digest(const Schedule& schedule) const {
    std::vector<Digest::Result> results(shapes_.size());
    check_counters(execute(Digest{shapes_, results}, schedule), steps_);
    EXPECT_TRUE(std::ranges::equal(results, digests_, [](const auto& result, std::uint64_t hash) {
      return result.hash == hash && result.visits == 1;
    }));
    return results;
  }

 private:
  /// An item that ran twice would show as too many useful steps.
  void check_counters(const Counters& counters, std::uint64_t steps) const {
    EXPECT_EQ(counters.items, shapes_.size());
    EXPECT_EQ(counters.useful_lane_steps, steps);
    EXPECT_GE(counters.total_lane_steps, steps);
  }

  static std::uint32_t escape_time(std::complex<float> c) {
    float x = 0;
    float y = 0;
    std::uint32_t count = 0;
    for (; count < kLimit && x * x + y * y <= 4; ++count) {
      y = 2 * std::exchange(x, x * x - y * y + c.real()) * y + c.imag();
    }
    return count;
  }

  std::uint64_t walk(ItemIndex item) const {
    std::uint64_t hash = item;
    for (std::uint32_t step = 0; step <= shapes_[item].length; ++step) {
      hash = std::rotl(hash, 13) + table_[hash % table_.size()];
    }
    return hash;
  }

  std::uint64_t digest(ItemIndex item) const {
    std::uint64_t hash = 0;
    for (std::uint32_t step = 0; step < shapes_[item].length; ++step) {
      hash = hash * Digest::kBase + (item ^ step);
    }
    return hash;
  }

  std::vector<Shape> shapes_;
  std::vector<std::complex<float>> points_;
  std::array<std::uint64_t, Walk::kTableSize> table_{};
  std::vector<std::uint32_t> iterations_;
  std::vector<std::uint64_t> walks_;
  std::vector<std::uint64_t> digests_;
  std::uint64_t steps_ = 0;
};

/// Mostly short items, some of no cost, and one in twenty up to `longest`.
std::vector<Shape> skewed(std::size_t count, int longest) {
  Random random(count);
  std::vector<Shape> shapes(count);
  for (Shape& shape : shapes) {
    shape.length = random.between(0, random.chance(0.05) ? longest : 4);
    shape.width = random.between(0, 3);
  }
  return shapes;
}

std::vector<Shape> one_giant_among(std::size_t count, std::uint32_t length) {
  std::vector<Shape> shapes = skewed(count, 4);
  shapes[count / 3] = {length, 3};
  return shapes;
}

/// Every combination of strategies, with each parameter at its default and at both its limits.
std::vector<Schedule> every_schedule_and_limit() {
  std::vector<Schedule> schedules = every_schedule();
  for (const double Parameter::* limit : {&Parameter::least, &Parameter::most}) {
    const auto set_to_limit = [&](auto& strategy) {
      const auto set = [&]<class T>(const Parameter& parameter, T& field) {
        field = static_cast<T>(parameter.*limit);
      };
      if constexpr (requires { strategy.parameters(set); }) strategy.parameters(set);
    };
    for (Schedule schedule : every_schedule()) {
      std::visit(set_to_limit, schedule.binning);
      std::visit(set_to_limit, schedule.balancing);
      std::visit(set_to_limit, schedule.compaction);
      schedule.parameters.emplace(kPrefetch.name, kPrefetch.*limit);
      schedules.push_back(schedule);
    }
  }
  return schedules;
}

TEST(Execute, VisitsEachItemOnceAndEqualsAScalarLoopUnderEveryDesign) {
  const auto check_all = [](const Batch& batch, const std::vector<Schedule>& schedules,
                            int threads) {
    with_threads(threads, [&] {
      on_every_target([&] {
        for (const Schedule& schedule : schedules) {
          if (!HasFailure()) batch.check(schedule);
        }
      });
    });
  };
  const std::vector<Schedule> schedules = every_schedule_and_limit();
  for (const std::vector<Shape>& shapes : {{},
                                           {Shape{9, 2}},
                                           std::vector(16, Shape{0, 0}),
                                           std::vector(33, Shape{5, 1}),
                                           one_giant_among(40, 2000),
                                           skewed(1500, 300)}) {
    const Batch batch(shapes);
    for (const int threads : {1, 2, 5}) check_all(batch, schedules, threads);
  }
  const Batch large(skewed(70'000, 40));
  check_all(large, every_schedule(), 2);
  check_all(large, {{.binning = binning::Windowed{}}}, 1);
}

TEST(Execute, OnlyMergePathSharesAHugeItemAmongThreads) {
  const Batch batch(one_giant_among(30, 100'000));
  for (const Balancing& balancing : alternates<Balancing>()) {
    const auto results =
        with_threads(4, [&] { return batch.check_digest({.balancing = balancing}); });
    EXPECT_EQ(results[10].parts, name_of(balancing) == "merge_path" ? 4 : 1) << name_of(balancing);
  }
}

/// Marks the items that it is given to run on all the threads.
struct ThreadedDigest : Digest {
  void run_on_threads(ItemIndex item, const Schedule& schedule, Counters& counters) const {
    run({&item, 1}, schedule, counters);
    results[item].variant = "threads";
  }
};

TEST(Execute, AThreadedKernelGetsTheItemsThatExceedAThreadsShare) {
  for (const std::vector<Shape>& shapes :
       {one_giant_among(30, 10'000), one_giant_among(1, 10'000)}) {
    for (const Schedule& schedule : every_schedule()) {
      for (const int threads : {1, 3}) {
        std::vector<Digest::Result> results(shapes.size());
        with_threads(threads, [&] { execute(ThreadedDigest{{shapes, results}}, schedule); });
        for (std::size_t i = 0; i < shapes.size(); ++i) {
          ASSERT_EQ(results[i].visits, 1) << describe(schedule);
          ASSERT_EQ(results[i].variant == "threads", threads > 1 && i == shapes.size() / 3);
        }
      }
    }
  }
}

TEST(Execute, ABatchBelowTheGrainIsNotShared) {
  const Batch batch({Shape{Digest::kGrain, 1}});
  with_threads(4, [&] {
    EXPECT_EQ(batch.check_digest({.balancing = balancing::MergePath{}})[0].parts, 1);
    EXPECT_EQ(batch.check_digest({.balancing = balancing::MergePath{}, .grain = 512})[0].parts, 2);
  });
}

TEST(Execute, ItemsRunUnderTheVariantThatTheirCostSelects) {
  const std::vector<Shape> shapes = skewed(500, 100);
  const Batch batch(shapes);
  for (Schedule schedule : every_schedule()) {
    schedule.variant_from = {{6, "per_vector"}, {60, "per_lane"}};
    const auto results = with_threads(3, [&] { return batch.check_digest(schedule); });
    for (std::size_t i = 0; i < shapes.size(); ++i) {
      if (results[i].parts > 1) continue;
      const bool middling = shapes[i].cost() >= 6 && shapes[i].cost() < 60;
      ASSERT_EQ(results[i].variant, middling ? kPerVector : kPerLane) << describe(schedule);
    }
  }
}

TEST(Execute, CompactionKeepsLanesFullWhenCostsAreUnknown) {
  const Batch batch(skewed(20'000, 0));
  on_every_target([&] {
    const auto occupancy = [&](const Compaction& compaction) {
      return with_threads(1, [&] { return batch.check_escape_time({.compaction = compaction}); });
    };
    const double masked = occupancy(compaction::None{});
    const double repacked = occupancy(compaction::Repack{0.75});
    EXPECT_LT(masked, 0.35);
    EXPECT_GT(repacked, 0.74);
    EXPECT_GT(repacked, occupancy(compaction::Repack{0.3}));
    EXPECT_GT(occupancy(compaction::Refill{}), 0.98);
  });
}

TEST(Execute, BinningKeepsLanesFullWhenCostsAreKnown) {
  const Batch batch(skewed(20'000, 200));
  on_every_target([&] {
    const auto occupancy = [&](const Binning& binning) {
      return with_threads(1, [&] {
        return batch.check_walk({.binning = binning, .compaction = compaction::None{}});
      });
    };
    EXPECT_LT(occupancy(binning::None{}), 0.6);
    EXPECT_GT(occupancy(binning::Geometric{}), 0.75);
    EXPECT_GT(occupancy(binning::Sorted{}), 0.95);
    EXPECT_GT(occupancy(binning::Windowed{}), 0.9);
  });
}

TEST(Execute, RefusesAScheduleThatTheKernelCannotFollow) {
  const auto run = [](const Schedule& schedule) {
    return [=] { execute(EscapeTime({}, {}, 1), schedule); };
  };
  EXPECT_TRUE(refuses(run({.variant = "per_team"}), "it can be per_lane"));
  EXPECT_TRUE(refuses(run({.variant_from = {{9, "per_vector"}}}), "'per_vector'"));
  EXPECT_TRUE(refuses(run({.binning = binning::Geometric{1}}), "ratio must be"));
  EXPECT_TRUE(refuses(run({.balancing = balancing::Stealing{0}}), "shares must be"));
  EXPECT_TRUE(refuses(run({.parameters = {{"prefetch", 257}}}), "prefetch must be"));
}

TEST(EscapeTime, CountsKnownPoints) {
  const float never = std::numeric_limits<float>::quiet_NaN();
  const std::vector<std::complex<float>> points{{0, 0}, {3, 0}, {1, 0}, {-2, 0}, {never, 0}};
  std::vector<std::uint32_t> iterations(points.size());
  execute(EscapeTime(points, iterations, 50));
  EXPECT_EQ(iterations, (std::vector<std::uint32_t>{50, 1, 3, 50, 50}));
}

TEST(EscapeTime, RefusesNoLimitAndTooLittleRoom) {
  const std::vector<std::complex<float>> points(2);
  EXPECT_TRUE(refuses([&] { EscapeTime(points, {}, 1); }, "2 points, but room for 0"));
  EXPECT_TRUE(refuses([] { EscapeTime({}, {}, 0); }, "at least 1"));
}

}  // namespace
}  // namespace weft::testing
