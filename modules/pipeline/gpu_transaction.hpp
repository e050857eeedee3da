// The steps that a graph has queued on a GPU since it last waited for them.
//
// The host does not know how many items a step emits, or how much scratch memory it needs. So all
// the steps take their memory from pools of a fixed size. A thread that finds a pool full exits,
// and all later launches then do nothing. The host sees that when it waits, enlarges the pool, and
// queues the same steps again. Nothing that they write to columns and arenas takes effect until
// they have all succeeded.
#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include <weft/core/counters.hpp>
#include <weft/pipeline/gpu_memory.hpp>
#include <weft/pipeline/gpu_step.hpp>

namespace weft::cuda::detail {

class StepModule;

struct Firing {
  StepModule* module;
  std::vector<SharedQueue> inputs;
  std::vector<SharedQueue> outputs;  ///< one for each channel
  std::size_t counted = 0;           ///< the inputs that the module has already counted
};

/// What a Transaction needs of a module.
class StepModule {
 public:
  virtual ~StepModule() = default;

  /// Adds the firing to the graph's transaction. It is called again if that has to be repeated.
  virtual void enqueue(Firing firing) = 0;

  virtual void count_step(const Counters& counters, double seconds) = 0;
  virtual void throw_fault(StepFault fault) const = 0;

  // A module gives up an assumption about its input once that has proved wrong.
  bool may_fuse = true;       ///< a fused link brings each block whole families, if it needs them
  bool expects_order = true;  ///< its links are in the order of family_key
};

/// A kernel, with the steps that it is to run.
class Launch {
 public:
  virtual ~Launch() = default;
  virtual unsigned blocks() const = 0;
  virtual void start(Stream& stream, const LaunchSetup& setup) = 0;
};

class Transaction final : public ColumnStore::GpuWork {
 public:
  /// Returns the transaction of the graph that has this store.
  static Transaction& of(ColumnStore& store, const std::shared_ptr<Stream>& stream);

  Transaction(ColumnStore& store, std::shared_ptr<Stream> stream);
  ~Transaction() override;

  /// Returns the launch that will write this queue, if another step can still join it, or null.
  Launch* open_launch_of(const DeviceQueue& queue) const;

  /// Adds a step, to a new launch or, if that is null, to the open one. Returns where the step's
  /// inputs, outputs and totals are. The caller must complete that, and give it to the launch.
  StepSetup add(Firing firing, std::unique_ptr<Launch> launch, bool needs_families);

  /// For the arrays of the step that was added last.
  GpuFiringMemory& memory();

  /// Waits until all the steps have succeeded. Their queues are then complete. Throws if a stage
  /// fails, and throws DeviceMemoryError if the batch is too large for the GPU.
  void finish() override;

 private:
  struct Attempt;

  /// In bytes.
  struct PoolSizes {
    std::size_t queues = 0;
    std::size_t scratch = 0;
    std::size_t arenas = 0;  ///< the room to append to each
  };

  void start_open_launch();
  bool try_to_commit();
  bool enlarge_full_pools(const Totals& totals);
  bool drop_wrong_assumptions(const Totals& totals);

  ColumnStore& store_;
  std::shared_ptr<Stream> stream_;
  PoolSizes min_sizes_;               ///< twice the size at which each pool was last found full
  std::unique_ptr<Attempt> attempt_;  ///< null if no step is queued
};

}  // namespace weft::cuda::detail
