#include "emulator/machine.hpp"

#include <cstdlib>
#include <string>

namespace weft::emulator {
namespace {

template <class T>
void read(const char* variable, T& field) {
  if (const char* text = std::getenv(variable)) field = static_cast<T>(std::stol(text));
}

Machine from_environment() {
  Machine described;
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

}  // namespace weft::emulator
