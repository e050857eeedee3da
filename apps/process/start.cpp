#include "process/start.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>

#include "process/signals.hpp"

namespace weft::process {
namespace {

#ifdef __x86_64__
// The priority runs this before the static constructors of other files, which may use x86-64-v2
// instructions.
[[gnu::constructor(101)]] void refuse_an_old_cpu() {
  __builtin_cpu_init();
  if (__builtin_cpu_supports("ssse3") && __builtin_cpu_supports("sse4.1") &&
      __builtin_cpu_supports("sse4.2") && __builtin_cpu_supports("popcnt")) {
    return;
  }
  std::fprintf(
      stderr,
      "%s: error: this CPU is too old: it lacks SSE4.2 or POPCNT (x86-64-v2). In a virtual "
      "machine, choose a newer CPU model\n",
      program_invocation_short_name);
  std::_Exit(EXIT_FAILURE);
}
#endif

/// If a standard stream is closed, opens /dev/null with its descriptor. It is opened in the wrong
/// direction, so that using the stream still fails, as it would if it were closed.
void reserve_if_closed(int stream) {
  if (::fcntl(stream, F_GETFD) < 0)
    ::open("/dev/null", stream == STDIN_FILENO ? O_WRONLY : O_RDONLY);
}

}  // namespace

void start() {
  // The order matters, since open() returns the lowest free descriptor.
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) reserve_if_closed(stream);
  catch_fatal_signals();
}

}  // namespace weft::process
