// Runs any graph over a stream of batches, on threads and GPUs. docs/runner.md has an example.
#pragma once

#include <oneapi/tbb/spin_mutex.h>

#include <any>
#include <array>
#include <concepts>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <thread>
#include <utility>
#include <vector>

#include <weft/core/host_clock.hpp>
#include <weft/pipeline/design_selector.hpp>
#include <weft/pipeline/device_pool.hpp>
#include <weft/pipeline/graph.hpp>
#include <weft/pipeline/runner_setup.hpp>
#include <weft/pipeline/spares.hpp>
#include <weft/pipeline/stream.hpp>
#include <weft/pipeline/worker.hpp>

namespace weft {

/// G is a Graph, or a class around one that has the same `run` and `report`. Create and use a
/// Runner in one oneTBB arena, whose threads it runs on.
template <class G>
class Runner {
 public:
  using MakeGraph = typename Worker<G>::MakeGraph;

  /// `make_graph` is called for each thread, device and design, by several threads at once. Throws
  /// if the design is faulty, or if the job must have a GPU and cannot.
  Runner(RunnerSetup setup, MakeGraph make_graph)
      : setup_(std::move(setup)),
        make_graph_(std::move(make_graph)),
        selector_(setup_.design, setup_.rivals),
        devices_(setup_, make_graph_),
        empty_report_(make_graph_(design(), devices_.new_stream(devices_.first_side()))->report()) {
  }

  /// For a plain Graph. All its copies share the registry and the context, which must outlive them.
  Runner(RunnerSetup setup, const Registry& registry, const std::any& context = {})
      : Runner(std::move(setup), [&registry, context](const Design& design, std::any stream) {
          return std::make_unique<G>(design, registry, context, std::move(stream));
        }) {}

  /// Processes a stream to its end. Batch is the caller's type, and a few of them are reused.
  ///
  ///   read(Batch&, max_items) -> bool   fills the next batch, or returns false at the end
  ///   work(Batch&, Worker<G>&)          passes its items to the worker, and keeps the results
  ///   write(Batch&)                     takes each batch in the order in which it was read
  ///
  /// `read` may take a third argument, the Device that the batch is for.
  ///
  /// Only `work` runs on several threads at once. An exception is thrown once all the batches
  /// before it are written. Several threads may each run a stream, and later streams reuse the
  /// graphs, the GPUs and the tuning of earlier ones.
  template <class Batch, class Read, class Work, class Write>
  void run(Read read, Work work, Write write) {
    struct Slot {
      std::optional<DevicePool::Assignment> assignment;
      std::unique_ptr<Batch> batch;

      bool is_for_gpu() const { return assignment->side() != Split::kCpu; }
    };
    // The GPUs' batches are kept apart from the CPU's, so that only a few grow to their size.
    std::array<Spares<Batch>, 2> spares;

    // The calling thread takes part in the whole stream, so it is the one to try rival designs.
    const std::unique_lock tuning(tuning_turn_, std::try_to_lock);
    const std::thread::id tuning_thread = tuning ? std::this_thread::get_id() : std::thread::id();

    // Each thread keeps a worker for the CPU, whose memory is then in its core's cache. A GPU has
    // only as many workers as it has had batches at once, and any thread may borrow one.
    struct Thread {
      Runner& runner;
      std::unique_ptr<Worker<G>> on_cpu;
      Work& work;

      void operator()(Slot& slot) const {
        const std::size_t side = slot.assignment->side();
        std::unique_ptr<Worker<G>> on_gpu = slot.is_for_gpu() ? runner.take_worker(side) : nullptr;
        Worker<G>& worker = on_gpu ? *on_gpu : *on_cpu;
        work_under(*slot.assignment, worker, [&] { work(*slot.batch, worker); });
        if (on_gpu) runner.put_back(side, std::move(on_gpu));
        slot.assignment->finish();
      }
    };
    const auto read_slot = [&](Slot& slot) {
      const std::size_t max_items = slot.assignment.emplace(devices_).max_items();
      slot.batch = spares[slot.is_for_gpu()].take();
      if constexpr (std::invocable<Read&, Batch&, std::size_t, Device>) {
        return read(*slot.batch, max_items, slot.is_for_gpu() ? Device::gpu : Device::cpu);
      } else {
        return read(*slot.batch, max_items);
      }
    };
    const auto make_thread = [&] {
      const bool tunes = std::this_thread::get_id() == tuning_thread;
      return std::make_unique<Thread>(Thread{*this, take_worker(Split::kCpu, tunes), work});
    };
    const auto write_slot = [&](Slot& slot) {
      pass_on_warnings();
      write(*slot.batch);
      spares[slot.is_for_gpu()].put(std::move(slot.batch));
      slot.assignment.reset();
    };
    const auto threads = stream<Slot>(read_slot, make_thread, write_slot, devices_.max_batches());
    pass_on_warnings();
    for (const auto& thread : threads) put_back(Split::kCpu, std::move(thread->on_cpu));
  }

  /// The design that the CPU starts with, or that of the GPUs if the CPU is not used.
  const Design& design() const { return devices_.design_for(devices_.first_side()); }

  /// Knows which designs were tried, and which is the fastest.
  const DesignSelector& selector() const { return selector_; }

  /// The items that each device has processed.
  std::vector<DeviceShare> shares() const { return devices_.shares(); }

  /// Each module's counters, summed over the threads. Call it while no stream is running. A stream
  /// that throws discards the graphs that it used, with all their counters.
  Report report() const {
    Report sum = empty_report_;
    for (const auto& [side, workers] : idle_) {
      for (const auto& worker : workers) sum += worker->report();
    }
    return sum;
  }

 private:
  using Workers = std::vector<std::unique_ptr<Worker<G>>>;

  static void work_under(DevicePool::Assignment& assignment, Worker<G>& worker, const auto& work) {
    worker.assignment_ = &assignment;
    const double start = host_seconds();
    work();
    if (assignment.side() != Split::kCpu) worker.gpu_host_seconds_ += host_seconds() - start;
  }

  std::unique_ptr<Worker<G>> take_worker(std::size_t side, bool is_tuning_thread = false) {
    const std::scoped_lock lock(idle_mutex_);
    Workers& idle = idle_[side];
    if (idle.empty()) {
      idle.push_back(std::make_unique<Worker<G>>(
          Worker<G>(devices_, selector_, make_graph_, setup_.cpu_batch)));
    }
    std::unique_ptr<Worker<G>> worker = std::move(idle.back());
    idle.pop_back();
    worker->is_tuning_thread_ = is_tuning_thread;
    return worker;
  }

  void put_back(std::size_t side, std::unique_ptr<Worker<G>> worker) {
    const std::scoped_lock lock(idle_mutex_);
    idle_[side].push_back(std::move(worker));
  }

  void pass_on_warnings() {
    for (const std::string& warning : devices_.take_warnings()) {
      if (setup_.warn) setup_.warn(warning);
    }
  }

  const RunnerSetup setup_;
  const MakeGraph make_graph_;
  DesignSelector selector_;
  DevicePool devices_;
  const Report empty_report_;

  /// Held by the one stream that tries rival designs. A thread that waits in one stream may be
  /// given another to start, and std::mutex does not allow its holder to try it again.
  tbb::spin_mutex tuning_turn_;
  std::mutex idle_mutex_;
  std::map<std::size_t, Workers> idle_;  ///< those that no stream is using, for each side
};

}  // namespace weft
