#pragma once

#include <mutex>
#include <optional>

namespace gpualign {

/// A value that is computed once, by the first thread that asks for it. Other threads wait.
template <class T>
class Once {
 public:
  /// If `compute` throws, the next caller tries again.
  template <class Compute>
  const T& get(Compute compute) {
    const std::scoped_lock lock(mutex_);
    if (!value_) value_.emplace(compute());
    return *value_;
  }

 private:
  std::mutex mutex_;
  std::optional<T> value_;
};

}  // namespace gpualign
