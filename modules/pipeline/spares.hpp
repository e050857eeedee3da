#pragma once

#include <memory>
#include <mutex>
#include <utility>
#include <vector>

namespace weft {

/// Objects that are not in use, kept for their memory. The last one that was put is the first to
/// be taken, so no more are created than were ever in use at once. All threads may call it at once.
template <class T>
class Spares {
 public:
  /// Returns a spare object, or a new one.
  std::unique_ptr<T> take() {
    const std::scoped_lock lock(mutex_);
    if (objects_.empty()) return std::make_unique<T>();
    std::unique_ptr<T> object = std::move(objects_.back());
    objects_.pop_back();
    return object;
  }

  void put(std::unique_ptr<T> object) {
    const std::scoped_lock lock(mutex_);
    objects_.push_back(std::move(object));
  }

 private:
  std::mutex mutex_;
  std::vector<std::unique_ptr<T>> objects_;
};

}  // namespace weft
