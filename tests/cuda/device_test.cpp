// On a GPU, these check the emulator's idea of one.
#include <numeric>

#include "cuda/on_device.hpp"
#include "cuda/probes.hpp"
#include "support/refuses.hpp"

namespace weft::testing {
namespace {

/// Runs three blocks on the numbers from 0.
void expect_each(Probe probe, const std::function<unsigned(unsigned)>& expected) {
  std::vector<unsigned> words(192);
  std::iota(words.begin(), words.end(), 0);
  words = run_probe(probe, words);
  for (unsigned i = 0; i < words.size(); ++i) EXPECT_EQ(words[i], expected(i)) << i;
}

TEST_F(OnDevice, BarriersOrderSharedMemory) {
  expect_each(Probe::reverse_block, [](unsigned i) { return i ^ 63; });
  expect_each(Probe::reverse_warp, [](unsigned i) { return i ^ 31; });
}

TEST_F(OnDevice, ShufflesStayWithinTheirWidth) {
  expect_each(Probe::shuffles, [](unsigned i) {
    return (i / 8 * 8 + 1) << 16 | (i % 8 < 2 ? i : i - 2) << 8 | (i % 32 > 28 ? i : i + 3);
  });
}

TEST_F(OnDevice, ABallotCountsOnlyTheLanesThatItNames) {
  expect_each(Probe::ballot_of_odd_lanes, [](unsigned i) {
    unsigned votes = 0;
    for (unsigned lane = 1; lane < 32; lane += 2)
      votes |= ((i / 32 * 32 + lane) % 3 == 0 ? 1U : 0U) << lane;
    return i % 2 == 1 ? votes : i;
  });
}

TEST_F(OnDevice, AtomicsAddAcrossBlocks) {
  expect_each(Probe::sum, [](unsigned i) { return i == 0 ? 191 * 192 / 2 : i; });
}

TEST_F(OnDevice, PackedHalvesAreSignedAndTheirSumsWrap) {
  std::vector<unsigned> words{0, 0, 0, 0, 0x7FFF'FFFE, 0x0001'0009, 0xFFFB'0005};
  words.resize(64);
  words = run_probe(Probe::packed_maxima, words);
  EXPECT_EQ(words[0], 0xFFFB'0007);
  EXPECT_EQ(words[1], 0x7FFF'0009);
  EXPECT_EQ(words[2] & 0xFFFF, 0x0005) << "a NaN must lose";
  EXPECT_EQ(words[3], 0x00FF'01FF);
}

TEST_F(OnDevice, ALackOfMemoryAndABadLaunchAreErrors) {
  EXPECT_TRUE(refuses([] { cuda::Stream().allocate<char>(std::size_t{1} << 50); },
                      "could not allocate memory"));
  EXPECT_TRUE(refuses([] { run_probe(Probe::sum, {}); }, "could not launch a kernel"));
}

}  // namespace
}  // namespace weft::testing
