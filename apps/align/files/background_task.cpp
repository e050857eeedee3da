#include "align/files/background_task.hpp"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/task_arena.h>

#include <algorithm>
#include <exception>
#include <mutex>
#include <utility>

namespace gpualign {

std::size_t arena_threads() {
  return std::min<std::size_t>(
      tbb::this_task_arena::max_concurrency(),
      tbb::global_control::active_value(tbb::global_control::max_allowed_parallelism));
}

struct BackgroundTask::State {
  std::mutex mutex;            ///< held while the work runs
  std::function<void()> work;  ///< empty once it has begun, or been cancelled
  std::exception_ptr fault;

  void run() {
    try {
      if (work) std::exchange(work, nullptr)();
    } catch (...) {
      fault = std::current_exception();
    }
  }
};

BackgroundTask::BackgroundTask(std::function<void()> work) : state_(std::make_shared<State>()) {
  state_->work = std::move(work);
}

BackgroundTask::~BackgroundTask() {
  if (!state_) return;
  const std::scoped_lock lock(state_->mutex);
  state_->work = nullptr;
}

void BackgroundTask::offer() const {
  // oneTBB would start a second thread for a task that is enqueued in an arena of one.
  if (arena_threads() == 1) return;
  tbb::this_task_arena::enqueue([state = state_] {
    if (const std::unique_lock lock(state->mutex, std::try_to_lock); lock) state->run();
  });
}

bool BackgroundTask::is_done() const {
  const std::unique_lock lock(state_->mutex, std::try_to_lock);
  return lock && !state_->work;
}

void BackgroundTask::wait() const {
  const std::scoped_lock lock(state_->mutex);
  state_->run();
}

void BackgroundTask::finish() const {
  wait();
  if (state_->fault) std::rethrow_exception(state_->fault);
}

}  // namespace gpualign
