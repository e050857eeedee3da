#include "python/bindings/running_call.hpp"

#include <cxxabi.h>
#include <pthread.h>
#include <unistd.h>

#include <atomic>
#include <chrono>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <string>
#include <thread>

namespace weft::python {
namespace {

using Clock = std::chrono::steady_clock;

/// A fork waits until at most this long after the last call, since the threads that it finds
/// running may be another library's.
constexpr std::chrono::milliseconds kLongestWait{500};

std::atomic<Clock::time_point> last_call_ended;
std::atomic<int> running_calls;
std::stop_source exiting;

bool another_thread_runs() {
  const std::string own = std::to_string(::gettid());
  std::error_code ignored;
  for (const auto& thread : std::filesystem::directory_iterator("/proc/self/task", ignored)) {
    if (thread.path().filename() == own) continue;
    std::string status;  // "ID (NAME) STATE ..."
    std::getline(std::ifstream(thread.path() / "stat"), status);
    const std::size_t name_end = status.rfind(") ");
    if (name_end != std::string::npos && status[name_end + 2] != 'S') return true;
  }
  return false;
}

void wait_for_threads_to_sleep() {
  const Clock::time_point limit = last_call_ended.load() + kLongestWait;
  // During one look, a thread may wake another that has been looked at, and then sleep itself.
  for (int quiet_looks = 0; quiet_looks < 2 && Clock::now() < limit;) {
    quiet_looks = another_thread_runs() ? 0 : quiet_looks + 1;
    if (quiet_looks == 0) std::this_thread::sleep_for(std::chrono::microseconds(200));
  }
}

void wait_for_running_calls() {
  exiting.request_stop();
  while (running_calls > 0) std::this_thread::sleep_for(std::chrono::milliseconds(1));
}

}  // namespace

void watch_forks_and_exit() {
  ::pthread_atfork(wait_for_threads_to_sleep, nullptr, [] { running_calls = 0; });
  // Registered so late, the wait precedes every static destructor. It is skipped after an uncaught
  // KeyboardInterrupt, which ends the process by a signal.
  Py_AtExit([] { std::atexit(wait_for_running_calls); });
}

std::stop_token process_exit() { return exiting.get_token(); }

RunningCall::RunningCall() { ++running_calls; }

RunningCall::~RunningCall() {
  last_call_ended = Clock::now();
  --running_calls;
}

ReleasedGil::~ReleasedGil() {
  call_.reset();
  try {
    PyEval_RestoreThread(thread_);
  } catch (const abi::__forced_unwind&) {
    // Python is exiting, and before 3.14 it ends a daemon thread here by unwinding its stack. That
    // would abort the process, so the thread sleeps instead.
    while (true) ::pause();
  }
}

}  // namespace weft::python
