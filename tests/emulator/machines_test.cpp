// Graphs on machines other than the default one.
#include <weft/cuda/stream.hpp>

#include "align/trial.hpp"
#include "cuda/digests.hpp"
#include "cuda/on_device.hpp"
#include "emulator/machine.hpp"
#include "support/every_design.hpp"

namespace weft::testing::stages {
namespace {

class OnAnotherMachine : public ::testing::Test {
  void TearDown() override { emulator::machine() = usual_; }

  const emulator::Machine usual_ = emulator::machine();
};

TEST_F(OnAnotherMachine, ALargeGridInShuffledOrderGivesTheCpusOutputs) {
  emulator::machine().multiprocessors = rounds(1584);  // 12 blocks for each of an H100's 132
  Digests graph(true);
  graph.numbers.resize(rounds(3000));
  std::iota(graph.numbers.begin(), graph.numbers.end(), 0);
  for (ModuleDesign& module : graph.design.modules) module.settings["block"] = "32";
  graph.compare();
}

TEST_F(OnAnotherMachine, ALaunchEndsItselfBeforeADisplaysWatchdogWould) {
  const Digests graph(false);
  emulator::machine().watchdog = 1;
  graph.compare();
  emulator::machine().watchdog = 100'000;
  EXPECT_THROW(graph.compare(), DeviceMemoryError);  // on which a Runner halves the batch
}

TEST_F(OnAnotherMachine, AGpuThatDrivesADisplayRefusesAReadThatWouldTakeOneThreadTooLong) {
  emulator::machine().watchdog = 1;
  gpualign::testing::Trial trial{.contigs = {Random(1).text(1000)},
                                 .reads = {Random(2).text(200'001)},
                                 .gpus = gpualign::linked_gpus()};
  trial.devices.device = Device::gpu;
  trial.devices.gpus = {0};
  EXPECT_TRUE(refuses([&] { with_threads(1, [&] { return trial.sam(); }); },
                      "drives a display cannot map a read of 200001 bases"));
}

}  // namespace
}  // namespace weft::testing::stages
