#pragma once

#include <gtest/gtest.h>

#include <functional>
#include <string_view>

#include <weft/core/error.hpp>

namespace weft::testing {

/// Whether `action` throws an Error whose message holds `words`.
inline ::testing::AssertionResult refuses(const std::function<void()>& action,
                                          std::string_view words) {
  try {
    action();
  } catch (const Error& error) {
    if (std::string_view(error.what()).find(words) != std::string_view::npos) {
      return ::testing::AssertionSuccess();
    }
    return ::testing::AssertionFailure() << "'" << error.what() << "' lacks '" << words << "'";
  }
  return ::testing::AssertionFailure() << "nothing was thrown for '" << words << "'";
}

}  // namespace weft::testing
