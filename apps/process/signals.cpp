#include "process/signals.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <stdexcept>
#include <string_view>
#include <tuple>
#include <utility>

namespace weft::process {
namespace {

using Slot = std::atomic<const OnFatalSignal::Action*>;

// These are global because a signal handler cannot be given user data. The handler and the
// destructor of OnFatalSignal both exchange a slot for null; the one that gets the action owns it.
std::array<Slot, 64> slots;
std::atomic_flag ending;
std::atomic<bool> catches_signals = false;

/// The signals whose default action stops or continues the process, or does nothing.
constexpr std::array kNotFatal{SIGCHLD, SIGCONT, SIGTSTP, SIGTTIN, SIGTTOU, SIGURG, SIGWINCH};
constexpr std::array kCrashes{SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGSEGV};

[[noreturn]] void wait_for_the_end() {
  for (;;) ::pause();
}

void end_process(int number) {
  if (ending.test_and_set()) wait_for_the_end();
  const char* cause = nullptr;
  for (Slot& slot : slots) {
    const OnFatalSignal::Action* const action = slot.exchange(nullptr);
    if (const char* const message = action != nullptr ? (*action)() : nullptr) cause = message;
  }
  if (cause != nullptr && std::ranges::count(kCrashes, number) > 0) {
    for (const std::string_view part :
         std::array<const char*, 4>{program_invocation_short_name, ": error: ", cause, "\n"})
      std::ignore = ::write(STDERR_FILENO, part.data(), part.size());
    std::_Exit(EXIT_FAILURE);
  }
  sigset_t signal;
  sigemptyset(&signal);
  sigaddset(&signal, number);
  std::signal(number, SIG_DFL);
  ::pthread_sigmask(SIG_UNBLOCK, &signal, nullptr);
  std::raise(number);
  // Process 1 of a container survives a signal that it raises.
  std::_Exit(128 + number);
}

Slot* claim_slot(const OnFatalSignal::Action& action) {
  for (Slot& slot : slots) {
    const OnFatalSignal::Action* empty = nullptr;
    if (slot.compare_exchange_strong(empty, &action)) return &slot;
  }
  throw std::length_error("too many actions wait for a signal");
}

}  // namespace

void catch_fatal_signals() {
  catches_signals = true;
  struct sigaction handler{};
  handler.sa_handler = end_process;
  sigfillset(&handler.sa_mask);
  for (int number = 1; number <= SIGRTMAX; ++number) {
    struct sigaction current{};
    if (std::ranges::count(kNotFatal, number) == 0 && ::sigaction(number, nullptr, &current) == 0 &&
        current.sa_handler == SIG_DFL) {
      ::sigaction(number, &handler, nullptr);
    }
  }
}

OnFatalSignal::OnFatalSignal(Action action)
    : action_(std::move(action)), slot_(catches_signals ? claim_slot(action_) : nullptr) {}

OnFatalSignal::~OnFatalSignal() {
  if (slot_ != nullptr && slot_->exchange(nullptr) != &action_)
    wait_for_the_end();  // The handler is using the action.
}

}  // namespace weft::process
