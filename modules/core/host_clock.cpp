#include <weft/core/host_clock.hpp>

#include <ctime>

namespace weft {
namespace {

thread_local double seconds_in_gpu_waits = 0;

}  // namespace

double host_seconds() {
  timespec time{};
  ::clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_nsec) / 1e9 -
         seconds_in_gpu_waits;
}

GpuWait::~GpuWait() { seconds_in_gpu_waits += host_seconds() - start_; }

}  // namespace weft
