#include <cuda_runtime.h>

#include "cuda/on_device.hpp"

namespace weft::testing {

int rounds(int usual) {
#if defined(__SANITIZE_THREAD__) || defined(__SANITIZE_ADDRESS__)
  return std::max(usual / 10, 2);
#else
  return usual;
#endif
}

int host_threads() {
#ifdef __SANITIZE_THREAD__
  return 1;
#else
  return 3;
#endif
}

void on_every_architecture(const std::function<void()>& body) {
#ifdef WEFT_EMULATED_GPU
  for (const int architecture : {75, 80, 90}) {
    SCOPED_TRACE(architecture);
    emulator::machine().architecture = architecture;
    body();
  }
#else
  body();
#endif
}

}  // namespace weft::testing
