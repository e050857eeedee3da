// The choice of devices, and their faults, which the emulator injects.
#include <fmt/core.h>

#include <map>
#include <nlohmann/json.hpp>

#include "align/cli/program.hpp"

namespace gpualign::testing {
namespace {

class DeviceChoice : public Program {
 protected:
  DeviceChoice() { run("head -n 400 1.fq >a.fq; head -n 400 2.fq >b.fq"); }

  /// Expects the CPU's records, and returns the log.
  std::string log_of(const std::string& command) {
    const std::string rest = " --db ref.fa --stats stats.json a.fq b.fq | grep -v ^@PG";
    if (expected_.empty()) expected_ = run("gpualign --device cpu" + rest).out;
    const Finished finished = run(command + rest);
    EXPECT_EQ(finished.status, 0) << command << '\n' << finished.err;
    EXPECT_TRUE(finished.out == expected_) << command;
    return finished.err;
  }

  nlohmann::json stat(const char* key) const {
    return nlohmann::json::parse(folder.read("stats.json")).at(key);
  }

  std::map<std::string, int> reads_by_device() const {
    std::map<std::string, int> reads;
    for (const auto& device : stat("devices")) {
      reads[device["name"].get<std::string>().substr(0, 5)] = device["reads"];
    }
    return reads;
  }

 private:
  std::string expected_;
};

using ::testing::ElementsAre;
using ::testing::Gt;
using ::testing::Pair;

TEST_F(DeviceChoice, WithoutADriverTheCpuIsUsedUnlessAGpuIsDemanded) {
  for (const std::string program :
       {"CUDA_VISIBLE_DEVICES= gpualign", "WEFT_EMULATED_GPUS=0 gpualign-emulated"}) {
    EXPECT_THAT(log_of(program + " --gpu-after 0"), Not(HasSubstr("GPU")));
    EXPECT_THAT(log_of(program + " --device both"), HasSubstr("warning: there is no GPU"));
    const std::string command = program + " --db ref.fa -o out.sam a.fq ";
    expect_refusal(command + "--device gpu", "there is no GPU");
    expect_refusal(command + "--set extend.device=gpu", "there is no GPU");
  }
}

TEST_F(DeviceChoice, AutoKeepsASmallJobOnTheCpu) {
  log_of("gpualign-emulated --gpu-after 1000");
  EXPECT_THAT(reads_by_device(), ElementsAre(Pair("CPU", 200)));
}

TEST_F(DeviceChoice, AutoOpensAGpuWhenAJobGrowsLong) {
  // The pipe is fed until the GPU, which fails its check, has been opened in the background.
  const Finished finished = run(R"(: >log
    for _ in $(seq 1000); do cat 1.fq; grep -q warning log && break; sleep 0.1; done |
      WEFT_EMULATED_LAUNCHES=0 gpualign-emulated --gpu-after 1 --batch-size 500 --db ref.fa - 2>log >/dev/null
    cat log)");
  EXPECT_THAT(finished.out,
              ::testing::AllOf(HasSubstr("warning: GPU 0"), HasSubstr("100.00% mapped")));
}

TEST_F(DeviceChoice, SeveralGpusShareTheWork) {
  const std::string command =
      "WEFT_EMULATED_GPUS=3 gpualign-emulated --device gpu --gpu-after 0 --batch-size 20 ";
  log_of(command + "--gpus 2");
  EXPECT_THAT(reads_by_device(), ElementsAre(Pair("GPU 0", Gt(0)), Pair("GPU 1", Gt(0))));
  log_of(command + "--gpus 2,0 -t 1 --gpu-memory 2M");
  EXPECT_THAT(reads_by_device(), ElementsAre(Pair("GPU 0", Gt(0)), Pair("GPU 2", Gt(0))));
  expect_refusal(command + "--gpus 4 --db ref.fa -o out.sam a.fq", "GPU 3: there is no such GPU");
}

TEST_F(DeviceChoice, ADesignCanPutOneModuleOnTheGpu) {
  log_of("gpualign-emulated --set reseed.device=gpu");
  for (const auto& module : stat("modules")) {
    EXPECT_EQ(module["items_on_gpu"] > 0, module["name"] == "reseed") << module["name"];
  }
  expect_refusal(
      "gpualign-emulated --set reseed.device=gpu --device cpu --db ref.fa -o out.sam a.fq",
      "needs a GPU");
}

TEST_F(DeviceChoice, AGpuThatFailsItsCheckIsNotUsed) {
  EXPECT_THAT(log_of("WEFT_EMULATED_DOWNLOADS=0 gpualign-emulated --gpu-after 0"),
              HasSubstr("warning: GPU 0: "));
  EXPECT_THAT(reads_by_device(), ElementsAre(Pair("CPU", 200)));

  const std::string search =
      "WEFT_EMULATED_FAULTY_DPX=1 gpualign-emulated --exhaustive --db ref.fa a.fq ";
  EXPECT_THAT(
      run(search + "--gpu-after 0").err,
      ::testing::AllOf(HasSubstr("warning: GPU 1: its records"), HasSubstr("100.00% mapped")));
  expect_refusal(search + "--device gpu -o out.sam", "differ from the CPU's");
}

TEST_F(DeviceChoice, AFailedLaunchOrALackOfMemoryLosesNothing) {
  for (const auto& [fault, cause] :
       {std::pair{"LAUNCHES", "a kernel failed"}, {"ALLOCATIONS", "out of memory"}}) {
    bool midway = false;
    for (int spared = 0; !midway; spared += spared / 2 + 20) {
      const std::string broken =
          fmt::format("WEFT_EMULATED_{}={} gpualign-emulated --gpus 1 ", fault, spared);
      const std::string log = log_of(broken + "--gpu-after 0 --batch-size 8");
      ASSERT_THAT(log, HasSubstr(cause)) << "no fault came after the opening check";
      midway = log.find("done again on the CPU") != std::string::npos;
      if (midway)
        expect_refusal(broken + "--device gpu --batch-size 8 --db ref.fa -o out.sam a.fq", cause);
    }
  }
}

TEST_F(DeviceChoice, BadFlagsAreRefused) {
  const std::string command = "gpualign --db ref.fa -o out.sam a.fq ";
  expect_refusal(command + "--device cuda", "cuda");
  expect_refusal(command + "--gpus 0", "--gpus");
  expect_refusal(command + "--gpus 0,x", "--gpus");
  expect_refusal(command + "--gpu-memory 8", "give a unit");
  expect_refusal(command + "--gpu-memory lots", "--gpu-memory");
}

}  // namespace
}  // namespace gpualign::testing
