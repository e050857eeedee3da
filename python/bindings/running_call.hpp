// Keeps a fork, and the process's exit, from overtaking the library's work.
//
// An exit waits until no call is running, since it goes on to destroy static objects that calls
// use. Those that are still running then are the interrupted ones, and those of daemon threads.
//
// After a call, oneTBB's threads look for more work for a moment, and take locks to do so. A child
// that is forked just then inherits a lock that nobody will release. So a fork that closely follows
// a call first waits for those threads to sleep.
#pragma once

#include <Python.h>

#include <optional>
#include <stop_token>

namespace weft::python {

/// Call it once, when the module is imported.
void watch_forks_and_exit();

/// Is stopped when the process exits.
std::stop_token process_exit();

/// One lives for as long as each piece of work that runs without the GIL.
class RunningCall {
 public:
  RunningCall();
  RunningCall(const RunningCall&) = delete;
  RunningCall& operator=(const RunningCall&) = delete;
  ~RunningCall();
};

/// Releases the GIL for a running call.
class ReleasedGil {
 public:
  ReleasedGil() = default;
  ~ReleasedGil();

 private:
  std::optional<RunningCall> call_{std::in_place};
  PyThreadState* thread_ = PyEval_SaveThread();
};

}  // namespace weft::python
