#pragma once

#include <atomic>
#include <functional>

namespace weft::process {

/// Handles every signal that would end the process, except those that it was started to ignore, as
/// by nohup. The handler runs each `OnFatalSignal`, and then lets the signal take its course.
void catch_fatal_signals();

/// While it lives, its action runs before a signal ends the process.
class OnFatalSignal {
 public:
  /// It runs in a signal handler, on any thread, so it may make system calls but must not allocate.
  /// It returns null, or a message if it knows why the program crashed. A crash that has such a
  /// message ends as an ordinary error does, with status 1.
  using Action = std::function<const char*()>;

  explicit OnFatalSignal(Action action);
  OnFatalSignal(const OnFatalSignal&) = delete;
  OnFatalSignal& operator=(const OnFatalSignal&) = delete;
  ~OnFatalSignal();

 private:
  const Action action_;
  std::atomic<const Action*>& slot_;
};

}  // namespace weft::process
