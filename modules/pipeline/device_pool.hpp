#pragma once

#include <any>
#include <condition_variable>
#include <cstdint>
#include <deque>
#include <mutex>
#include <optional>
#include <random>
#include <shared_mutex>
#include <string>
#include <vector>

#include <weft/core/clock.hpp>
#include <weft/core/error.hpp>
#include <weft/pipeline/device_opener.hpp>
#include <weft/pipeline/runner_setup.hpp>
#include <weft/pipeline/split.hpp>

namespace weft {

inline constexpr const char* kCpuName = "CPU";

/// The part of a job that the CPU, or one GPU, did.
struct DeviceShare {
  std::string name;
  std::uint64_t items = 0;
  CostFit fit;  ///< one thread's time for a batch on this device
};

/// The CPU and the GPUs of one Runner. It takes on each GPU when that is ready, assigns each batch
/// to a device, and gives up GPUs that fail. All threads may call it at once.
///
/// A device is known by its side of the Split: Split::kCpu, or a number from 1 for a GPU.
class DevicePool {
 public:
  /// The device and the maximum size of one batch. It lasts until the batch has been written.
  class Assignment {
   public:
    explicit Assignment(DevicePool& pool) : pool_(pool), piece_(pool.next()) {}
    Assignment(const Assignment&) = delete;
    Assignment& operator=(const Assignment&) = delete;
    ~Assignment();

    std::size_t side() const { return piece_.side; }
    std::size_t max_items() const { return piece_.items; }

    /// Call it before running items. The batch is timed from the first call.
    void start(std::size_t items);

    /// Reports the batch's time to the Split. The destructor does, if this was not called.
    void finish();

   private:
    DevicePool& pool_;
    Split::Piece piece_;
    std::size_t items_ = 0;
    double start_ = 0;
    bool is_finished_ = false;
  };

  /// The right to run a graph on a device. With `fills_gpus`, the constructor sleeps while that GPU
  /// is running kMaxRunning graphs.
  class Turn {
   public:
    Turn(DevicePool& pool, std::size_t side);
    Turn(const Turn&) = delete;
    Turn& operator=(const Turn&) = delete;
    ~Turn();

   private:
    DevicePool& pool_;
    std::size_t side_;
  };

  /// Three full batches keep a GPU's kernels and both directions of its bus busy, and the host
  /// prepares a fourth. More would only take the GPU's memory.
  static constexpr int kMaxRunning = Split::kFirstDrivers + 1;

  /// Consecutive items of a slice.
  struct Sample {
    std::size_t first = 0;
    std::size_t count = 0;
  };

  /// Throws if the job must have a GPU and cannot. `setup` must outlive the pool.
  DevicePool(const RunnerSetup& setup, DeviceOpener::Prepare prepare);

  /// The CPU's side, or that of the first GPU if the CPU may not be used.
  std::size_t first_side() const { return device_ == Device::gpu ? 1 : Split::kCpu; }

  /// The design that a device starts with.
  const Design& design_for(std::size_t side) const {
    return side == Split::kCpu ? cpu_design_ : opener_->design();
  }

  /// The maximum batches that a stream may hold at once, if the devices set a limit.
  std::optional<std::size_t> max_batches() const;

  std::string name_of(std::size_t side) const;

  /// Returns a stream for a graph on that device. It is empty for the CPU.
  std::any new_stream(std::size_t side);

  /// A thread holds a shared lock while it uses the GPU, or a unique lock to have all its memory.
  std::shared_mutex& memory_lock(std::size_t side);

  void count_items(std::size_t side, std::size_t items);

  /// Chooses the items to run on the CPU too, from a slice of `items` that the GPU has run.
  Sample sample_to_check(std::size_t side, std::size_t items);

  /// Assigns no more batches to the GPU, and adds a warning. Throws if the CPU may not be used.
  void give_up(std::size_t side, const DeviceError& error);

  /// Returns the warnings that were added since the last call.
  std::vector<std::string> take_warnings();

  std::vector<DeviceShare> shares() const;

 private:
  struct Side {
    explicit Side(OpenGpu opened) : device(std::move(opened)) {}

    OpenGpu device;
    std::shared_mutex memory;
    int turns = 0;
    std::condition_variable turn_ended;
    std::uint64_t items = 0;
    std::size_t unsampled = 0;  ///< items that no sample has yet been taken for
    bool failed = false;
  };

  void adopt_opened_gpus();
  bool has_proved_long() const;
  Split::Piece next();

  const RunnerSetup& setup_;
  const DeviceOpener::Prepare prepare_;
  const double start_ = now();
  const std::optional<Device> device_;  ///< nullopt if GPUs join in only once the job is long
  const Design cpu_design_;

  mutable std::mutex mutex_;
  Split split_;
  std::deque<Side> sides_;
  std::vector<std::string> warnings_;
  std::minstd_rand sampler_;
  std::optional<DeviceOpener> opener_;  ///< once the GPUs have begun to open
};

}  // namespace weft
