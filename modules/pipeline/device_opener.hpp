#pragma once

#include <any>
#include <functional>
#include <future>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <weft/pipeline/runner_setup.hpp>

namespace weft {

/// Opens, checks and prepares a job's GPUs in the background, each on a thread of its own.
///
/// A call into the driver cannot be cancelled, so the destructor leaves unfinished threads to end
/// by themselves, after their current step. It waits only if that step is a callback of the job,
/// and the setup has no `owner` to keep the callback's data alive.
class DeviceOpener {
 public:
  /// Builds a graph on a new GPU, which sends the graph's constant data there. It may throw.
  using Prepare = std::function<void(const Design&, std::any stream)>;

  /// What became of one GPU.
  struct Result {
    int number = 0;
    std::optional<OpenGpu> gpu;
    std::string fault;  ///< if there is no `gpu`, the reason
  };

  /// `device` is what the job asks for. With nullopt, the lack of a GPU is not a fault.
  DeviceOpener(const RunnerSetup& setup, std::optional<Device> device, Prepare prepare);
  DeviceOpener(const DeviceOpener&) = delete;
  DeviceOpener& operator=(const DeviceOpener&) = delete;
  ~DeviceOpener();

  /// Blocks until a GPU is usable, or all have failed.
  void wait_for_first() const;
  void wait_for_all() const { done_.wait(); }

  /// Returns the results that are new since the last call, in order of number. It does not block.
  std::vector<Result> take_results();

  // These two may be called once a usable GPU has been taken.

  const Design& design() const;
  std::size_t gpus_wanted() const;

 private:
  class Task;

  std::shared_ptr<Task> task_;
  std::future<void> done_;
};

/// Whether a job has ended while one of its GPUs was opening, and that GPU still is.
bool a_gpu_is_still_opening();

/// Call it before returning from `main`, unless the program ends with `std::_Exit`. A normal exit
/// waits too, but may first destroy static objects that the opening of a GPU still uses.
void wait_for_opening_gpus();

}  // namespace weft
