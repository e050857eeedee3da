#pragma once

#include <oneapi/tbb/task_arena.h>

#include <memory>
#include <optional>

#include <weft/cuda/stream.hpp>

namespace weft::python {

/// Code that calls CUDA is under `if constexpr (kHasCuda)`, so that other builds need not link it.
inline constexpr bool kHasCuda = WEFT_HAS_CUDA;

/// The threads and the device of one call. Copies share them, and one thread at a time may use
/// them.
class Executor {
 public:
  /// With `threads` at 0, or above the number of cores, it uses all cores. Throws a DeviceError if
  /// there is no GPU with this number.
  Executor(int threads, std::optional<int> gpu);

  int threads() const { return threads_; }
  std::optional<int> gpu() const { return gpu_; }

  /// Returns the stream of the GPU, which it opens on the first call.
  std::shared_ptr<cuda::Stream> stream() const;

  /// Calls `work()`, whose parallel loops then use these threads.
  void run(const auto& work) const {
    state_->arena.execute([&] { work(); });
  }

  /// The same, with `on_cpu()` or with `on_gpu(stream)`, which must be a generic lambda.
  void run(const auto& on_cpu, [[maybe_unused]] const auto& on_gpu) const {
    if constexpr (kHasCuda) {
      if (gpu_) return run([&] { on_gpu(*stream()); });
    }
    run(on_cpu);
  }

 private:
  struct State {
    explicit State(int threads) : arena(threads) {}

    tbb::task_arena arena;
    std::shared_ptr<cuda::Stream> stream;
  };

  int threads_;
  std::optional<int> gpu_;
  std::shared_ptr<State> state_;
};

}  // namespace weft::python
