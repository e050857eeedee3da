#pragma once

#include <fmt/core.h>

#include <stdexcept>
#include <utility>

namespace weft {

/// An error in the caller's input. Its message is one line, fit to show to a user.
class Error : public std::runtime_error {
 public:
  template <class... Args>
  explicit Error(fmt::format_string<Args...> format, Args&&... args)
      : std::runtime_error(fmt::format(format, std::forward<Args>(args)...)) {}
};

/// An error caused by a GPU, and not by the input: the same work may succeed on the CPU.
class DeviceError : public Error {
 public:
  using Error::Error;
};

/// The GPU ran out of memory. The same work may succeed in smaller parts.
class DeviceMemoryError : public DeviceError {
 public:
  using DeviceError::DeviceError;
};

}  // namespace weft
