#pragma once

#include <algorithm>
#include <any>
#include <concepts>
#include <cstdint>
#include <functional>
#include <limits>
#include <map>
#include <memory>
#include <shared_mutex>
#include <string>

#include <weft/core/clock.hpp>
#include <weft/pipeline/design_selector.hpp>
#include <weft/pipeline/device_pool.hpp>
#include <weft/pipeline/graph.hpp>
#include <weft/pipeline/placement.hpp>

namespace weft {

/// A view of items that can be cut into slices, such as a std::span. If items differ in cost, it
/// may also have `work()`, which returns their total cost in any fixed unit.
template <class T>
concept Sliceable = requires(const T items, std::size_t first, std::size_t count) {
  { items.size() } -> std::convertible_to<std::size_t>;
  { items.subspan(first, count) } -> std::same_as<T>;
};

/// A GPU and the CPU gave different answers for an item. It is no DeviceError, which the CPU could
/// make up for: the GPU's earlier answers have been written, and may be wrong too.
class WrongAnswer : public Error {
 public:
  WrongAnswer(const std::string& device, std::size_t index)
      : Error("{} gave another answer than the CPU, so its earlier answers may be wrong too",
              device),
        gpu(device),
        item(index) {}

  std::string gpu;
  std::size_t item;  ///< its index among the items that were given to the worker
};

template <class G>
class Runner;

/// The graphs that work on one batch at a time, one for each device and design that they use. G is
/// a Graph, or a class around one that has the same `run` and `report`.
template <class G>
class Worker {
 public:
  using MakeGraph = std::function<std::unique_ptr<G>(const Design&, std::any stream)>;

  /// Runs the items on the batch's device, in one or more slices. For each slice, in order, it
  /// calls `visit(graph.run(slice, arguments...), first)`, where `first` is the index of the
  /// slice's first item.
  ///
  /// Slices shrink if a GPU runs out of memory, and move to the CPU if it fails. Either way, the
  /// results of each item are visited exactly once.
  template <Sliceable Items, class Visit, class... Arguments>
  void run(const Items& items, Visit visit, const Arguments&... arguments) {
    assignment_->start(items.size());
    run_slices(Purpose::job, items, kNoCheck, visit, arguments...);
  }

  /// Like `run`, but a few items of each slice that a GPU has run are run on the CPU too, before
  /// the slice is visited. `answers_of(results, first, count)` returns a value that `==` can
  /// compare, for those items of a slice. If the two devices' answers differ, it throws
  /// WrongAnswer.
  template <Sliceable Items, class AnswersOf, class Visit, class... Arguments>
  void run_checked(const Items& items, AnswersOf answers_of, Visit visit,
                   const Arguments&... arguments) {
    const auto check = [&](auto& results, std::size_t first, std::size_t count) {
      const std::size_t side = assignment_->side();
      const DevicePool::Sample sample = devices_.sample_to_check(side, count);
      if (sample.count == 0) return;
      auto&& expected = run_graph({Purpose::check, Split::kCpu},
                                  items.subspan(first + sample.first, sample.count), arguments...);
      const auto agree = [&](std::size_t from, std::size_t size) {
        return answers_of(results, sample.first + from, size) == answers_of(expected, from, size);
      };
      if (agree(0, sample.count)) return;
      std::size_t wrong = 0;
      while (wrong + 1 < sample.count && agree(wrong, 1)) ++wrong;
      throw WrongAnswer(devices_.name_of(side), first + sample.first + wrong);
    };
    assignment_->start(items.size());
    run_slices(Purpose::job, items, check, visit, arguments...);
  }

  /// Like `run`, for a sample that the program learns from. Its items are not counted or timed.
  template <Sliceable Items, class Visit, class... Arguments>
  void run_sample(const Items& items, Visit visit, const Arguments&... arguments) {
    run_slices(Purpose::sample, items, kNoCheck, visit, arguments...);
  }

 private:
  friend class Runner<G>;

  enum class Purpose : std::uint8_t { job, sample, check };

  static constexpr auto kNoCheck = [](auto&&...) {};

  struct Key {
    Purpose purpose;
    std::size_t side;
    std::size_t design = 0;  ///< the DesignSelector's number for it; always 0 on a GPU

    auto operator<=>(const Key&) const = default;
  };

  Worker(DevicePool& devices, DesignSelector& selector, const MakeGraph& make_graph,
         std::size_t cpu_batch)
      : devices_(devices), selector_(selector), make_graph_(make_graph), cpu_batch_(cpu_batch) {}

  /// Calls `check(results, first, count)` for each slice that a GPU has run.
  template <class Items, class Check, class Visit, class... Arguments>
  void run_slices(Purpose purpose, const Items& items, const Check& check, Visit& visit,
                  const Arguments&... arguments) {
    std::size_t side = assignment_->side();
    for (std::size_t first = 0; first < items.size();) {
      // Runs the next `count` items. It visits and skips them only if the graph does not throw.
      const auto attempt = [&](const Key& key, std::size_t count) {
        const Items slice = items.subspan(first, count);
        const double start = now();
        auto&& results = run_graph(key, slice, arguments...);
        if (times(key)) selector_.record(now() - start, work_of(slice));
        if (side != Split::kCpu) check(results, first, count);
        if (purpose == Purpose::job) devices_.count_items(side, count);
        visit(results, first);
        first += count;
      };
      const std::size_t left = items.size() - first;
      try {
        side == Split::kCpu ? attempt(choose_design(purpose), std::min(left, cpu_batch_))
                            : attempt_on_gpu({purpose, side}, left, attempt);
      } catch (const DeviceError& error) {
        drop_graph({purpose, side});
        devices_.give_up(side, error);
        side = Split::kCpu;
      }
    }
  }

  decltype(auto) run_graph(const Key& key, const auto& slice, const auto&... arguments) {
    G& graph = graph_for(key);
    const DevicePool::Turn turn(devices_, key.side);
    return graph.run(slice, arguments...);
  }

  /// The limit on a slice is halved when the slice does not fit, and grows slowly when it does.
  void attempt_on_gpu(const Key& key, std::size_t left, const auto& attempt) {
    constexpr std::size_t kNoLimit = std::numeric_limits<std::uint32_t>::max();
    std::size_t& limit = slice_limits_.try_emplace(key.side, kNoLimit).first->second;
    std::size_t count = std::min(limit, left);
    try {
      const std::shared_lock among_other_threads(devices_.memory_lock(key.side));
      if (count == limit) limit += limit / 64 + 1;
      return attempt(key, count);
    } catch (const DeviceMemoryError&) {
      drop_graph(key);
    }
    // Other threads' slices may be what fills the memory, so further halves are tried without them.
    const std::unique_lock with_all_memory(devices_.memory_lock(key.side));
    for (;; drop_graph(key)) {
      limit = count = std::max<std::size_t>(count / 2, 1);
      try {
        return attempt(key, count);
      } catch (const DeviceMemoryError&) {
        if (count == 1) throw;
      }
    }
  }

  /// Chooses the design for a slice on the CPU, and drops the graphs of designs that have lost.
  Key choose_design(Purpose purpose) {
    const Key leader{purpose, Split::kCpu, selector_.leader()};
    const Key chosen{purpose, Split::kCpu, times(leader) ? selector_.next() : leader.design};
    for (auto entry = graphs_.begin(); entry != graphs_.end();) {
      const Key key = (entry++)->first;
      if (key.purpose == purpose && key.side == Split::kCpu && key != leader && key != chosen)
        drop_graph(key);
    }
    return chosen;
  }

  bool times(const Key& key) const {
    return is_tuning_thread_ && key.purpose == Purpose::job && key.side == Split::kCpu;
  }

  static std::size_t work_of(const auto& slice) {
    if constexpr (requires { slice.work(); }) {
      return slice.work();
    } else {
      return slice.size();
    }
  }

  G& graph_for(const Key& key) {
    if (const auto known = graphs_.find(key); known != graphs_.end()) return *known->second;
    const Design& design =
        key.design == 0 ? devices_.design_for(key.side) : selector_.design(key.design);
    std::unique_ptr<G> graph = key.purpose == Purpose::check
                                   ? make_graph_(wholly_on_cpu(design), {})
                                   : make_graph_(design, devices_.new_stream(key.side));
    return *graphs_.emplace(key, std::move(graph)).first->second;
  }

  void drop_graph(const Key& key) {
    const auto entry = graphs_.extract(key);
    if (entry) dropped_ += report_of(key, *entry.mapped());
  }

  /// Of a graph that runs samples or checks, only what it asked of a GPU is counted.
  static Report report_of(const Key& key, const G& graph) {
    Report report = graph.report();
    if (key.purpose == Purpose::job) return report;
    if (key.side == Split::kCpu) return {};
    for (ModuleReport& module : report.modules)
      module.counters = {.traffic = module.counters.traffic};
    return report;
  }

  Report report() const {
    Report sum = dropped_;
    for (const auto& [key, graph] : graphs_) sum += report_of(key, *graph);
    sum.gpu_host_seconds += gpu_host_seconds_;
    return sum;
  }

  DevicePool& devices_;
  DesignSelector& selector_;
  const MakeGraph& make_graph_;
  const std::size_t cpu_batch_;

  DevicePool::Assignment* assignment_ = nullptr;  ///< of the current batch
  bool is_tuning_thread_ = false;
  double gpu_host_seconds_ = 0;

  std::map<Key, std::unique_ptr<G>> graphs_;
  std::map<std::size_t, std::size_t> slice_limits_;  ///< in items, for each GPU's side
  Report dropped_;                                   ///< the counters of graphs that were dropped
};

}  // namespace weft
