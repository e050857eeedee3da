#include "tuner/trials/child.hpp"

#include <fcntl.h>
#include <oneapi/tbb/global_control.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdio>
#include <cstring>

#include <weft/core/error.hpp>

namespace weft::tuner {
namespace {

// The child ends its reply with one of these bytes, so that a truncated reply can be detected.
constexpr char kReturned = '\x01';
constexpr char kThrew = '\x02';

[[noreturn]] void run_as_child(const std::function<std::string()>& work, int pipe, pid_t parent) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != parent) _exit(1);
  const rlimit no_core{};
  setrlimit(RLIMIT_CORE, &no_core);
  dup2(STDERR_FILENO, STDOUT_FILENO);  // keeps what a kernel prints out of the tuner's results
  std::string reply;
  try {
    reply = work() + kReturned;
  } catch (const std::exception& error) {
    reply = std::string(error.what()) + kThrew;
  } catch (...) {
    reply = std::string("it threw an exception") + kThrew;
  }
  _exit(write(pipe, reply.data(), reply.size()) == std::ssize(reply) ? 0 : 1);
}

/// Reads the pipe until it closes. Returns false if `seconds` pass first. Time during which the
/// tuner is suspended, as by Ctrl-Z, does not count.
bool read_all(int pipe, double seconds, std::string& text) {
  constexpr int kMilliseconds = 50;
  std::array<char, 4096> block{};
  while (seconds > 0) {
    if (pollfd waiting{pipe, POLLIN}; poll(&waiting, 1, kMilliseconds) <= 0) {
      seconds -= kMilliseconds * 1e-3;
      continue;
    }
    const ssize_t got = read(pipe, block.data(), block.size());
    if (got <= 0) return true;
    text.append(block.data(), got);
  }
  return false;
}

}  // namespace

ChildResult in_child(const std::function<std::string()>& work, double seconds_allowed) {
  // A forked child inherits no threads, so oneTBB's workers are shut down before the fork.
  tbb::task_scheduler_handle scheduler{tbb::attach{}};
  tbb::finalize(scheduler);
  std::fflush(nullptr);

  std::array<int, 2> ends{};
  const pid_t parent = getpid();
  const pid_t child = pipe2(ends.data(), O_CLOEXEC) == 0 ? fork() : -1;
  if (child < 0) throw Error("cannot start a process for a trial: {}", std::strerror(errno));
  if (child == 0) run_as_child(work, ends[1], parent);

  close(ends[1]);
  std::string reply;
  const bool ended = read_all(ends[0], seconds_allowed, reply);
  close(ends[0]);
  if (!ended) kill(child, SIGKILL);
  int status = 0;
  waitpid(child, &status, 0);

  if (reply.ends_with(kReturned) || reply.ends_with(kThrew)) {
    return {reply.ends_with(kReturned) ? Outcome::correct : Outcome::crashed,
            reply.substr(0, reply.size() - 1)};
  }
  if (!ended) return {Outcome::hung, fmt::format("stopped after {:.1f} s", seconds_allowed)};
  return {Outcome::crashed, WIFSIGNALED(status)
                                ? strsignal(WTERMSIG(status))
                                : fmt::format("it exited with status {}", WEXITSTATUS(status))};
}

}  // namespace weft::tuner
