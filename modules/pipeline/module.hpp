// A module takes typed items and emits any number on each of its channels.
//
// Items are pushed. When an emitted item fills a queue, the consumer fires at once, while the
// producer waits on the call stack. So queues stay bounded however much one item emits, consumers
// get full queues, and nothing is locked. At the end of a batch the graph empties the queues that
// are partly full, upstream first. Loops run in rounds: see feedback.hpp.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <memory>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include <weft/core/counters.hpp>

namespace weft {

struct ModuleCounters {
  Counters lanes;  ///< `items` counts the items that the module received
  std::uint64_t items_on_gpu = 0;
  std::uint64_t firings = 0;
  std::chrono::steady_clock::duration time{};  ///< without the time of the consumers that it fired
  GpuTraffic traffic;

  ModuleCounters& operator+=(const ModuleCounters& other);
};

/// Adds elapsed time to one module at a time. Firings nest, so a Turn pauses the enclosing one.
class Stopwatch {
 public:
  class Turn {
   public:
    Turn(Stopwatch& watch, ModuleCounters& account)
        : watch_(watch), interrupted_(watch.switch_to(&account)) {}
    Turn(const Turn&) = delete;
    Turn& operator=(const Turn&) = delete;
    ~Turn() { watch_.switch_to(interrupted_); }

   private:
    Stopwatch& watch_;
    ModuleCounters* interrupted_;
  };

 private:
  ModuleCounters* switch_to(ModuleCounters* account);

  ModuleCounters* running_ = nullptr;
  std::chrono::steady_clock::time_point since_;
};

class ColumnStore;
class FeedbackQueue;
class Module;
struct Link;

/// The producer's end of a link.
class Outlet {
 public:
  virtual ~Outlet() = default;

  /// The consumer must take this outlet's type of item.
  virtual void connect(Module& consumer, std::size_t capacity) = 0;

  /// For a feedback link, after `connect`: from now on the items go to the returned queue, which
  /// passes them to the consumer in the next round.
  virtual std::unique_ptr<FeedbackQueue> insert_feedback_queue(const Link& link) = 0;

  /// Fires the consumer on the queued items, if there are any.
  virtual void flush() = 0;
};

class Module {
 public:
  Module() = default;
  Module(const Module&) = delete;
  Module& operator=(const Module&) = delete;
  virtual ~Module() = default;

  virtual Outlet& outlet(std::string_view channel) = 0;

  /// Whether the module's output is sorted by parent, in whatever order its input arrives. An
  /// item's parent is the item of the batch that it came from: see aggregate.hpp.
  virtual bool restores_order() const { return false; }

 protected:
  /// The batch has no more items for this module, which must emit all that it holds. In a loop this
  /// is called at the end of every round.
  virtual void end_batch() {}

  /// Called once for each batch, when all its work has been queued. A module on a GPU waits for it.
  virtual void wait_for_device() {}

  /// Called once for each batch, after the last `end_batch`. From its next firing on, the module
  /// may reuse the memory that its emitted items point to.
  virtual void recycle_outputs() {}

  /// The round of the loop that this module is in, counted from 0. It is 0 outside a loop.
  std::size_t loop_round() const { return loop_round_; }

  /// Whether items reach this module with their parents in increasing order.
  bool input_in_order() const { return input_in_order_; }

  /// Whether the module is on a GPU, and its only link is a fused one from a module there.
  bool has_fused_input() const { return has_fused_input_; }

  /// The graph's columns and arenas. They are not available in a module's constructor.
  ColumnStore& columns() const { return *columns_; }

  /// Adds a kernel's counts of useful and total work to the module's. Items are already counted.
  void count(Counters counters) {
    counters.items = 0;
    counters_.lanes += counters;
  }

  void count(const GpuTraffic& traffic) { counters_.traffic += traffic; }

  /// Counts and times a firing on a GPU, whose items do not come through `take`.
  template <class Fire>
  void fire_on_gpu(std::size_t items, Fire fire) {
    const Stopwatch::Turn turn(*stopwatch_, counters_);
    count_items_on_gpu(items);
    ++counters_.firings;
    fire();
  }

  void count_items_on_gpu(std::size_t items) {
    counters_.lanes.items += items;
    counters_.items_on_gpu += items;
  }

 private:
  friend class Wiring;
  template <class In>
  friend class Consumer;

  ModuleCounters counters_;
  Stopwatch* stopwatch_ = nullptr;
  ColumnStore* columns_ = nullptr;
  std::size_t loop_round_ = 0;
  bool input_in_order_ = true;
  bool has_fused_input_ = false;
};

/// The consumer's end of a link, for items in the host's memory.
template <class In>
class Inlet {
 public:
  virtual ~Inlet() = default;
  virtual void take(std::span<In> items) = 0;
};

template <class In>
class Consumer : public Module, public Inlet<In> {
 public:
  using Input = In;

  void take(std::span<In> items) final {
    const Stopwatch::Turn turn(*stopwatch_, counters_);
    counters_.lanes.items += items.size();
    ++counters_.firings;
    fire(items);
  }

 protected:
  /// The module may overwrite the items. They are valid only until this call returns.
  virtual void fire(std::span<In> items) = 0;
};

}  // namespace weft
