#include <weft/pipeline/stream.hpp>

#include <gtest/gtest.h>
#include <oneapi/tbb/parallel_for.h>

#include <numeric>
#include <set>
#include <thread>

#include "support/every_design.hpp"
#include "support/refuses.hpp"

namespace weft::testing {
namespace {

constexpr std::array kThreadCounts{1, 2, 3, 8};

/// Streams the numbers below `length`, one to a batch. Each stage first calls its hook.
struct NumberStream {
  using Hook = std::function<void(int)>;

  struct Worker {
    const Hook& hook;
    int batches = 0;

    void operator()(int& batch) {
      // Some batches dawdle, so that later ones overtake them.
      for (int i = 0; i < (batch % 7 == 0 ? 3 : 0); ++i) std::this_thread::yield();
      hook(batch);
      batch = -batch;
      ++batches;
    }
  };

  int length = 200;
  Hook on_read = [](int) {};
  Hook on_make_worker = [](int) {};
  Hook on_work = [](int) {};
  Hook on_write = [](int) {};

  std::vector<int> written;
  std::set<const int*> buffers;
  int batches_read = 0;

  std::vector<std::unique_ptr<Worker>> run(int threads) {
    const auto read = [&](int& batch) {
      if (batches_read == length) return false;
      buffers.insert(&batch);
      on_read(batch = batches_read++);
      return true;
    };
    const auto make_worker = [&] {
      on_make_worker(0);
      return std::make_unique<Worker>(Worker{on_work});
    };
    const auto write = [&](int batch) {
      on_write(-batch);
      written.push_back(-batch);
    };
    return with_threads(threads, [&] { return stream<int>(read, make_worker, write); });
  }
};

std::vector<int> below(int end) {
  std::vector<int> numbers(end);
  std::iota(numbers.begin(), numbers.end(), 0);
  return numbers;
}

NumberStream::Hook fails_from(int first, const char* stage) {
  return [=](int batch) {
    if (batch >= first) throw Error("{} failed at {}.", stage, batch);
  };
}

TEST(Stream, WritesEveryBatchInOrderAndReturnsTheWorkersThatDidThem) {
  for (const int threads : kThreadCounts) {
    for (const int length : {0, 1, 500}) {
      NumberStream numbers{length};
      const auto workers = numbers.run(threads);
      EXPECT_EQ(numbers.written, below(length));
      int batches = 0;
      for (const auto& worker : workers) batches += worker->batches;
      EXPECT_EQ(batches, length);
    }
  }
}

TEST(Stream, MemoryDoesNotGrowWithItsLength) {
  for (const int threads : kThreadCounts) {
    std::atomic<int> finished = 0;
    NumberStream numbers{
        .length = 1000,
        .on_read = [&](int batch) { EXPECT_LT(batch - finished, 2 * threads); },
        .on_write = [&](int) { ++finished; },
    };
    numbers.run(threads);
    EXPECT_LE(numbers.buffers.size(), 2 * threads);
  }
}

TEST(Stream, AWorkerWithParallelLoopsOfItsOwnIsNeverGivenASecondBatchMeanwhile) {
  const auto nested_loop = [](int) {
    thread_local bool busy = false;
    EXPECT_FALSE(std::exchange(busy, true));
    tbb::parallel_for(0, 16, [](int) { std::this_thread::yield(); });
    busy = false;
  };
  for (int round = 0; round < 10; ++round) {
    NumberStream numbers{.length = 12, .on_make_worker = nested_loop, .on_work = nested_loop};
    numbers.run(4);
    EXPECT_EQ(numbers.written, below(12));
  }
}

TEST(Stream, TheFirstFaultInTheInputWinsAndAllBeforeItIsWritten) {
  struct Case {
    int read, work, write;
    std::string_view first;
  };
  for (const Case& faults :
       {Case{42, 43, 43, "read failed at 42."}, Case{44, 42, 43, "work failed at 42."},
        Case{44, 43, 42, "write failed at 42."}}) {
    for (const int threads : kThreadCounts) {
      NumberStream numbers{.on_read = fails_from(faults.read, "read"),
                           .on_work = fails_from(faults.work, "work"),
                           .on_write = fails_from(faults.write, "write")};
      EXPECT_TRUE(refuses([&] { numbers.run(threads); }, faults.first));
      EXPECT_EQ(numbers.written, below(42));
      EXPECT_LE(numbers.batches_read, faults.read + 1);
    }
  }
}

TEST(Stream, AWorkerThatCannotBeMadeEndsItBeforeAnyOutput) {
  for (const int threads : kThreadCounts) {
    NumberStream numbers{.on_make_worker = fails_from(0, "making")};
    EXPECT_TRUE(refuses([&] { numbers.run(threads); }, "making failed"));
    EXPECT_EQ(numbers.written, below(0));
    EXPECT_LE(numbers.batches_read, 2 * threads);
  }
}

}  // namespace
}  // namespace weft::testing
