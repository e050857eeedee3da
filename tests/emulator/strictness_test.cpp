// Faults that a GPU might let pass, and the emulator must not.
#include <gtest/gtest.h>

#include "cuda/probes.hpp"
#include "support/refuses.hpp"

namespace weft::testing {
namespace {

constexpr unsigned kPoisoned = 0xCDCD'CDCD;
using Words = std::vector<unsigned>;

TEST(Emulator, DoesNoWorkUntilItIsWaitedFor) {
  cuda::Stream stream;
  const cuda::Pinned memory = cuda::pin(64 * sizeof(unsigned));
  const std::span words(reinterpret_cast<unsigned*>(memory.get()), 64);
  std::ranges::fill(words, 1);
  launch_probe(Probe::sum, words, stream);
  EXPECT_EQ(words[0], 1);
  stream.wait();
  EXPECT_EQ(words[0], 64);
}

TEST(Emulator, PoisonsFreshDeviceMemory) {
  cuda::Stream stream;
  EXPECT_EQ(stream.download(stream.allocate<unsigned>(64)), Words(64, kPoisoned));
}

TEST(Emulator, PoisonsSharedMemoryForEveryBlock) {
  EXPECT_EQ(run_probe(Probe::read_fresh_shared, Words(128)), Words(128, kPoisoned));
}

TEST(Emulator, KeepsHostMemoryFromKernelsAndCopiesWithinBounds) {
  Words words(64);
  cuda::Stream stream;
  EXPECT_TRUE(refuses([&] { launch_probe(Probe::sum, words, stream); }, "points outside its GPU"));
  const auto too_few = stream.allocate<unsigned>(63);
  EXPECT_TRUE(
      refuses([&] { stream.download(too_few.data(), std::span(words)); }, "could not copy"));
}

TEST(Emulator, KeepsOneGpusMemoryFromAnother) {
  cuda::Stream first;
  cuda::Stream second(std::make_shared<cuda::Gpu>(1));
  const auto words = first.allocate<unsigned>(64);
  EXPECT_TRUE(refuses([&] { launch_probe(Probe::sum, words.span(), second); }, "points outside"));
}

TEST(Emulator, ReportsThreadsThatWaitForEverAndRunsOn) {
  EXPECT_TRUE(
      refuses([] { run_probe(Probe::stranded_barrier, Words(64)); }, "wait for each other"));
  EXPECT_EQ(run_probe(Probe::sum, Words(64, 1))[0], 64);
}

TEST(EmulatorDeathTest, KeepsDeviceMemoryFromTheHost) {
  cuda::Stream stream;
  const auto array = stream.allocate<int>(1);
  EXPECT_DEATH(*static_cast<volatile int*>(array.data()) = 1, "");
}

#ifdef __SANITIZE_ADDRESS__
TEST(EmulatorDeathTest, CatchesOverrunsOfSharedAndGlobalMemory) {
  EXPECT_DEATH(run_probe(Probe::overrun_shared, Words(64)), "heap-buffer-overflow");
  EXPECT_DEATH(run_probe(Probe::overrun_global, Words(64)), "use-after-poison");
}
#endif

}  // namespace
}  // namespace weft::testing
