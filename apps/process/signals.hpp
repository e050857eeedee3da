#pragma once

#include <atomic>
#include <functional>

namespace weft::process {

/// Installs a handler for every signal that would end the process, except those that the process
/// inherited as ignored (for example from nohup). The handler runs the action of each
/// `OnFatalSignal`, and then lets the signal end the process.
void catch_fatal_signals();

/// Registers an action, for this object's lifetime, that runs before a signal ends the process. It
/// registers nothing unless `catch_fatal_signals` has been called, which a program that only links
/// the aligner's library never does.
class OnFatalSignal {
 public:
  /// An action runs in a signal handler, on any thread, so it may make system calls but must not
  /// allocate. It returns null, or a message if it knows why the program crashed. In that case the
  /// message is printed as an ordinary error, and the program exits with status 1.
  using Action = std::function<const char*()>;

  explicit OnFatalSignal(Action action);
  OnFatalSignal(const OnFatalSignal&) = delete;
  OnFatalSignal& operator=(const OnFatalSignal&) = delete;
  ~OnFatalSignal();

 private:
  const Action action_;
  std::atomic<const Action*>* slot_;  ///< null if nothing was registered
};

}  // namespace weft::process
