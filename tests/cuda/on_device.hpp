#pragma once

#include <gtest/gtest.h>

#include <weft/cuda/runtime.hpp>

namespace weft::testing {

/// Tests that hold on a GPU and in the emulator alike.
class OnDevice : public ::testing::Test {
  void SetUp() override {
    if (cuda::device_count() == 0) GTEST_SKIP() << "there is no GPU";
  }
};

}  // namespace weft::testing
