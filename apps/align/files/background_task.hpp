#pragma once

#include <cstddef>
#include <functional>
#include <memory>

namespace gpualign {

/// The number of threads that may run at once in the current oneTBB arena.
std::size_t arena_threads();

/// Work that a thread of the current oneTBB arena may do between two batches. If none has begun it
/// when its result is needed, its owner does it. So it needs no thread of its own, and never waits
/// for one to be free.
class BackgroundTask {
 public:
  explicit BackgroundTask(std::function<void()> work = nullptr);
  BackgroundTask(BackgroundTask&&) noexcept = default;
  BackgroundTask& operator=(BackgroundTask other) noexcept {
    state_.swap(other.state_);
    return *this;
  }

  /// Cancels the work, or waits for it if it has begun.
  ~BackgroundTask();

  /// Lets the arena's other threads take the work.
  void offer() const;

  bool is_done() const;

  /// Returns once the work is done.
  void wait() const;

  /// The same, but throws what the work threw.
  void finish() const;

 private:
  struct State;

  std::shared_ptr<State> state_;
};

}  // namespace gpualign
