#pragma once

#include <gtest/gtest.h>

#include <functional>

#include <weft/cuda/stream.hpp>

namespace weft::testing {

/// Tests that hold on a GPU and in the emulator alike.
class OnDevice : public ::testing::Test {
  void SetUp() override {
    if (cuda::device_count() == 0) GTEST_SKIP() << "there is no GPU";
  }
};

// back_end.cpp defines these, since only a source that is built for each back end can tell them
// apart.

/// How many of a property test's rounds to run: fewer under a sanitizer.
int rounds(int usual);

/// ThreadSanitizer cannot follow oneTBB, so there it is 1.
int host_threads();

/// A GPU is of one generation. The emulator is of each in turn.
void on_every_architecture(const std::function<void()>& body);

}  // namespace weft::testing
