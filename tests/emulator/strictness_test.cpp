// Faults that a GPU might let pass, and the emulator must not.
#include <gtest/gtest.h>

#include "cuda/probes.hpp"
#include "support/refuses.hpp"

namespace weft::testing {
namespace {

constexpr unsigned kPoisoned = 0xCDCD'CDCD;
using Words = std::vector<unsigned>;

TEST(Emulator, DoesNoWorkUntilItIsWaitedFor) {
  Words words(64, 1);
  const cuda::Buffer buffer(words.size() * sizeof(unsigned));
  cuda::Stream stream;
  stream.download(buffer, std::as_writable_bytes(std::span(words)));
  EXPECT_EQ(words, Words(64, 1));
  stream.wait();
  EXPECT_EQ(words, Words(64, kPoisoned));
}

TEST(Emulator, PoisonsSharedMemoryForEveryBlock) {
  EXPECT_EQ(run_probe(Probe::read_fresh_shared, Words(128)), Words(128, kPoisoned));
}

TEST(Emulator, KeepsHostMemoryFromKernelsAndCopiesWithinBounds) {
  Words words(64);
  cuda::Stream stream;
  EXPECT_TRUE(refuses([&] { launch_probe(Probe::sum, words, stream); }, "points into host memory"));
  EXPECT_TRUE(refuses([&] { stream.upload(std::as_bytes(std::span(words)), cuda::Buffer(255)); },
                      "could not copy"));
}

TEST(Emulator, ReportsThreadsThatWaitForEverAndRunsOn) {
  EXPECT_TRUE(
      refuses([] { run_probe(Probe::stranded_barrier, Words(64)); }, "wait for each other"));
  EXPECT_EQ(run_probe(Probe::sum, Words(64, 1))[0], 64);
}

TEST(EmulatorDeathTest, KeepsDeviceMemoryFromTheHost) {
  const cuda::Buffer buffer(sizeof(int));
  EXPECT_DEATH(buffer.as<volatile int>()[0] = 1, "");
}

#ifdef __SANITIZE_ADDRESS__
TEST(EmulatorDeathTest, CatchesOverrunsOfSharedAndGlobalMemory) {
  EXPECT_DEATH(run_probe(Probe::overrun_shared, Words(64)), "heap-buffer-overflow");
  EXPECT_DEATH(run_probe(Probe::overrun_global, Words(64)), "use-after-poison");
}
#endif

}  // namespace
}  // namespace weft::testing
