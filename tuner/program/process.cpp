#include "tuner/program/process.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <spawn.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <csignal>
#include <cstring>
#include <fstream>
#include <future>

#include <weft/core/clock.hpp>
#include <weft/core/error.hpp>
#include <weft/core/text.hpp>

#include "process/signals.hpp"

namespace weft::tuner {
namespace {

/// A program that prints without end is stopped before it fills the disk.
constexpr std::uintmax_t kMaxPrintedBytes = std::uintmax_t{4} << 30;

/// A session of its own gives the program a process group, and keeps it from the terminal.
pid_t spawn(const std::vector<std::string>& arguments, const Streams& streams) {
  std::vector<char*> argv;
  argv.reserve(arguments.size() + 1);
  for (const std::string& argument : arguments) argv.push_back(const_cast<char*>(argument.c_str()));
  argv.push_back(nullptr);

  constexpr int kWrite = O_WRONLY | O_CREAT | O_TRUNC | O_APPEND;
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_addopen(&files, STDIN_FILENO, streams.input.c_str(), O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, streams.output.c_str(), kWrite, 0600);
  posix_spawn_file_actions_addopen(&files, STDERR_FILENO, streams.errors.c_str(), kWrite, 0600);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID);
  pid_t child = 0;
  const int error = posix_spawn(&child, argv.front(), &files, &attributes, argv.data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&files);
  if (error != 0) throw Error("cannot start {}: {}", arguments.front(), std::strerror(error));
  return child;
}

std::uintmax_t size_or_zero(const std::filesystem::path& file) {
  std::error_code not_a_file;
  const std::uintmax_t size = file_size(file, not_a_file);
  return not_a_file ? 0 : size;
}

/// Returns the first line that speaks of an error, as a compiler's does, or else the last line.
std::string complaint_in(const std::filesystem::path& errors) {
  const std::string text = tail_of(errors, 1 << 16);
  std::string_view complaint;
  for (const std::string_view line : parts_of(text, '\n')) {
    if (!line.empty()) complaint = line;
    if (line.find("error") != std::string_view::npos) break;
  }
  return complaint.empty() ? "" : fmt::format(": {:.200}", complaint);
}

double seconds_in(const timeval& time) {
  return static_cast<double>(time.tv_sec) + 1e-6 * static_cast<double>(time.tv_usec);
}

}  // namespace

std::string tail_of(const std::filesystem::path& file, std::size_t bytes) {
  const std::uintmax_t size = size_or_zero(file);
  std::string text(std::min<std::uintmax_t>(size, bytes), '\0');
  std::ifstream(file, std::ios::binary)
      .seekg(static_cast<std::streamoff>(size - text.size()))
      .read(text.data(), std::ssize(text));
  return text;
}

ProcessResult run_process(const std::vector<std::string>& arguments, const Streams& streams,
                          double seconds_allowed) {
  std::atomic<pid_t> group = 0;
  const process::OnFatalSignal end_the_group([&group] {
    if (group > 0) kill(-group, SIGKILL);
    return nullptr;
  });
  prctl(PR_SET_CHILD_SUBREAPER, 1);  // so that the group's orphans can be waited for
  const double start = now();
  const pid_t child = group = spawn(arguments, streams);
  // The child is not reaped yet, so that its id cannot pass to another group before the kill.
  std::future<double> end = std::async(std::launch::async, [child] {
    siginfo_t info{};
    waitid(P_PID, child, &info, WEXITED | WNOWAIT);
    return now();
  });

  // Counting ticks leaves out the time for which the tuner is suspended, as by Ctrl-Z.
  constexpr std::chrono::duration<double> kTick{0.05};
  ProcessResult result;
  for (int ticks = 1; result.fault.empty() && end.wait_for(kTick) != std::future_status::ready;
       ++ticks) {
    if (ticks * kTick.count() >= seconds_allowed)
      result = {Outcome::hung, fmt::format("stopped after {:.1f} s", seconds_allowed)};
    if (size_or_zero(streams.output) + size_or_zero(streams.errors) > kMaxPrintedBytes)
      result = {Outcome::hung,
                fmt::format("stopped after {} GiB of output", kMaxPrintedBytes >> 30)};
  }
  kill(-child, SIGKILL);
  result.seconds = end.get() - start;
  group = 0;
  int status = 0;
  rusage usage{};
  wait4(child, &status, 0, &usage);
  while (waitpid(-child, nullptr, 0) > 0) continue;
  result.cpu_seconds = seconds_in(usage.ru_utime) + seconds_in(usage.ru_stime);
  result.bytes = 1024 * static_cast<double>(usage.ru_maxrss);
  rusage own{};
  getrusage(RUSAGE_SELF, &own);
  result.bytes_are_exact = usage.ru_maxrss > own.ru_maxrss;
  if (status == 0 || result.outcome == Outcome::hung) return result;

  result.outcome = Outcome::crashed;
  result.fault = WIFSIGNALED(status) ? strsignal(WTERMSIG(status))
                                     : fmt::format("it exited with status {}", WEXITSTATUS(status));
  result.fault += complaint_in(streams.errors);
  return result;
}

}  // namespace weft::tuner
