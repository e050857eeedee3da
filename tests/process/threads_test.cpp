#include "process/threads.hpp"

#include <gtest/gtest.h>

#include <filesystem>

#include "process/memory.hpp"
#include "support/scratch.hpp"

namespace weft::process {
namespace {

class CpuQuota : public ::testing::Test {
 protected:
  void write(const std::string& name, std::string_view text) {
    std::filesystem::create_directories(std::filesystem::path(root_.path(name)).parent_path());
    root_.write(name, text);
  }
  std::optional<int> quota() const { return cpu_quota(root_.path("")); }
  std::size_t memory() const { return available_memory(root_.path("")); }

 private:
  testing::Scratch root_;
};

TEST_F(CpuQuota, OfVersion2IsTheLowestOnTheWayToTheRootRoundedUp) {
  EXPECT_EQ(quota(), std::nullopt);
  write("proc/self/cgroup", "0::/pods/a:b\n");
  write("sys/fs/cgroup/pods/a:b/cpu.max", "max 100000\n");
  write("sys/fs/cgroup/pods/other/cpu.max", "100000 100000\n");
  EXPECT_EQ(quota(), std::nullopt);
  write("sys/fs/cgroup/pods/a:b/cpu.max", "400000 50000\n");
  EXPECT_EQ(quota(), 8);
  write("sys/fs/cgroup/pods/cpu.max", "250000 100000\n");
  EXPECT_EQ(quota(), 3);
  write("sys/fs/cgroup/cpu.max", "1000 100000\n");
  EXPECT_EQ(quota(), 1);
}

TEST_F(CpuQuota, OfVersion1IsFoundInAContainerThatSeesOnlyItsOwnGroup) {
  write("proc/self/cgroup", "5:cpuset:/other\n4:cpuacct,cpu:/docker/1f\n0::/\n");
  write("sys/fs/cgroup/cpu/other/cpu.cfs_period_us", "100000\n");
  write("sys/fs/cgroup/cpu/other/cpu.cfs_quota_us", "100000\n");
  write("sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000\n");
  write("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "-1\n");
  EXPECT_EQ(quota(), std::nullopt);
  write("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "200000\n");
  EXPECT_EQ(quota(), 2);
}

using AvailableMemory = CpuQuota;

TEST_F(AvailableMemory, IsTheMachinesOrTheLowestLimitOfACgroup) {
  const std::size_t installed = memory();
  EXPECT_GT(installed, 1 << 28);
  write("proc/self/cgroup", "4:memory:/job\n0::/job/step\n");
  write("sys/fs/cgroup/job/step/memory.max", "max\n");
  write("sys/fs/cgroup/memory/job/memory.limit_in_bytes", "9223372036854771712\n");
  EXPECT_EQ(memory(), installed);
  write("sys/fs/cgroup/job/memory.max", "2000000\n");
  EXPECT_EQ(memory(), 2'000'000);
  write("sys/fs/cgroup/memory/job/memory.limit_in_bytes", "1000000\n");
  EXPECT_EQ(memory(), 1'000'000);
}

}  // namespace
}  // namespace weft::process
