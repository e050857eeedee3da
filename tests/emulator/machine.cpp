#include "emulator/machine.hpp"

#include <chrono>
#include <cstdlib>
#include <string>

#include "emulator/sanitizers.hpp"

namespace weft::emulator {
namespace {

template <class T>
void read(const char* variable, T& field) {
  if (const char* text = std::getenv(variable)) field = static_cast<T>(std::stol(text));
}

Machine from_environment() {
  Machine described;
  // Memory that is never touched costs nothing, unless a sanitizer has to guard it.
  if (__asan_poison_memory_region == nullptr && __tsan_acquire == nullptr)
    described.megabytes *= 32;
  read("WEFT_EMULATED_MEGABYTES", described.megabytes);
  read("WEFT_EMULATED_WATCHDOG", described.watchdog);
  read("WEFT_EMULATED_GPUS", described.gpus);
  read("WEFT_EMULATED_SM", described.architecture);
  read("WEFT_EMULATED_MULTIPROCESSORS", described.multiprocessors);
  read("WEFT_EMULATED_LAUNCHES", described.launches_left);
  read("WEFT_EMULATED_ALLOCATIONS", described.allocations_left);
  read("WEFT_EMULATED_DOWNLOADS", described.downloads_left);
  read("WEFT_EMULATED_FAULTY_DPX", described.faulty_dpx);
  return described;
}

}  // namespace

Machine& machine() {
  static Machine only = from_environment();
  return only;
}

std::uint64_t nanoseconds() {
  static std::uint64_t counted = 0;
  if (machine().watchdog > 0) return counted += 1000 * machine().watchdog;
  return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

}  // namespace weft::emulator
