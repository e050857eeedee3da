// The CPU time that a thread spends on its own work, apart from waiting for a GPU.
#pragma once

namespace weft {

/// Returns the CPU time of the calling thread so far, in seconds, less that inside `GpuWait`s.
double host_seconds();

/// Stops the calling thread's `host_seconds` while it exists. A wait for a real GPU takes almost no
/// CPU time, but the emulator runs its kernels and copies during the wait.
class GpuWait {
 public:
  GpuWait() = default;
  GpuWait(const GpuWait&) = delete;
  GpuWait& operator=(const GpuWait&) = delete;
  ~GpuWait();

 private:
  double start_ = host_seconds();
};

}  // namespace weft
