// Built with ThreadSanitizer, beside the device's tests: those must pass there with no report.
#include <gtest/gtest.h>

#include "cuda/probes.hpp"

// NOLINTNEXTLINE(bugprone-reserved-identifier)
extern "C" const char* __tsan_default_options() { return "halt_on_error=1"; }

namespace weft::testing {
namespace {

TEST(EmulatorDeathTest, CatchesAMissingBarrier) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_DEATH(run_probe(Probe::reverse_without_barrier, std::vector<unsigned>(64)), "data race");
}

}  // namespace
}  // namespace weft::testing
