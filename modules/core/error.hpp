#pragma once

#include <fmt/core.h>

#include <stdexcept>
#include <utility>

namespace weft {

/// A fault in what the caller gave. Its message is one line, fit to show to a user.
class Error : public std::runtime_error {
 public:
  template <class... Args>
  explicit Error(fmt::format_string<Args...> format, Args&&... args)
      : std::runtime_error(fmt::format(format, std::forward<Args>(args)...)) {}
};

/// A fault of a GPU, and not of the input: the same work may succeed on the CPU.
class DeviceError : public Error {
 public:
  using Error::Error;
};

/// The same work may succeed in smaller parts.
class DeviceMemoryError : public DeviceError {
 public:
  using DeviceError::DeviceError;
};

}  // namespace weft
