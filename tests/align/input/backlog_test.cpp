#include "align/input/backlog.hpp"

#include <gtest/gtest.h>

#include "support/random.hpp"

namespace gpualign::testing {
namespace {

TEST(Backlog, GivesItsBytesInOrderFromMemoryAndFromItsFile) {
  weft::testing::Random random(1);
  Backlog backlog(5000);
  std::string expected;
  for (int step = 0; step < 3000; ++step) {
    std::string bytes = random.text(random.between(1, 3000), "ACGT");
    if (expected.empty() || random.between(0, 4) < 2) {
      backlog.push(bytes);
      expected += bytes;
    } else {
      const std::size_t count = backlog.pop(bytes);
      ASSERT_GT(count, 0U);
      ASSERT_EQ(bytes.substr(0, count), expected.substr(0, count));
      expected.erase(0, count);
    }
    ASSERT_EQ(backlog.size(), expected.size());
  }
}

}  // namespace
}  // namespace gpualign::testing
