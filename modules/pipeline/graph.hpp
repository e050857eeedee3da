#pragma once

#include <any>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <weft/core/design.hpp>
#include <weft/core/registry.hpp>
#include <weft/pipeline/contexts.hpp>
#include <weft/pipeline/output_keeper.hpp>
#include <weft/pipeline/stage.hpp>

namespace weft {

/// One module's settings and counters.
struct ModuleReport {
  std::string name;
  std::string kernel;
  Settings settings;
  ModuleCounters counters;
};

/// A report for each module of a design, upstream first.
struct Report {
  std::vector<ModuleReport> modules;
  std::uint64_t gpu_batches = 0;  ///< the batches that were run with a module on a GPU

  /// The CPU time of a Runner's `work` on the GPUs' batches, less that of waiting for the GPUs.
  double gpu_host_seconds = 0;

  /// What all the modules asked of GPUs.
  GpuTraffic traffic() const;

  /// Adds the counters of another graph's modules to those of the same names, and inserts the
  /// modules that this report lacks.
  Report& operator+=(const Report& other);
};

/// The part of a Graph that does not depend on its input and output types. It builds and links the
/// modules, and decides the order in which they finish a batch.
class Wiring {
 public:
  struct End {
    Module& module;
    std::string type;
  };

  Wiring(const Design& design, const Registry& registry, const std::any& context, const End& input,
         const End& output, std::any stream = {});
  Wiring(const Wiring&) = delete;
  Wiring& operator=(const Wiring&) = delete;
  ~Wiring();

  /// Resets the columns and the arenas.
  void start_batch(std::size_t parents);

  /// Fires every module on what is left in its queues, and runs every loop until it ends.
  void drain();
  Report report() const;
  ColumnStore& columns() { return *columns_; }

 private:
  struct Node {
    ModuleReport about;
    Module* module = nullptr;
    std::vector<Outlet*> outlets;
    std::size_t group = 0;
  };

  /// Nodes that are drained together: those of one loop, or a single node that is in no loop.
  struct Group {
    std::vector<Node*> nodes;
    std::vector<std::unique_ptr<FeedbackQueue>> feedback;  ///< empty unless it is a loop
  };

  Node& node(std::string_view name);
  void group_nodes(const Design& design);
  void connect(const Link& link);
  void find_unordered_inputs(std::span<const Link> links);
  void end_round(const Group& group);
  static bool start_round(const Group& group);

  Stopwatch stopwatch_;
  std::any stream_;
  std::unique_ptr<ColumnStore> columns_;
  std::vector<std::unique_ptr<Module>> owned_;
  std::vector<Node> nodes_;    ///< the input, the modules upstream first, the output
  std::vector<Group> groups_;  ///< upstream first
  bool uses_gpu_ = false;
  std::uint64_t gpu_batches_ = 0;
};

/// The modules and queues that run a design on one thread. The constructor throws if the design is
/// invalid. After a module has thrown, the graph holds half a batch and must not be run again.
template <class In, class Out>
class Graph {
 public:
  /// `context` is a pointer, which is handed to the modules' constructors, or else Contexts with
  /// one for each. If a module needs it, it is an error to leave it out. `stream` is a shared_ptr
  /// to the cuda::Stream for modules on a GPU; without one, they use the first GPU.
  Graph(const Design& design, const Registry& registry, const std::any& context = {},
        std::any stream = {})
      : wiring_(design, registry, context, {source_, type_name(typeid(In))},
                {sink_, type_name(typeid(Out))}, std::move(stream)) {}

  /// Returns the batch's outputs, which are valid until the next call. The order of items that took
  /// different paths depends on the queues; an Aggregate restores the input's order.
  std::span<Out> run(std::span<const In> batch) {
    sink_.clear();
    wiring_.start_batch(parents_in(batch));
    source_.feed(batch);
    wiring_.drain();
    return sink_.owner ? sink_.kept : sink_.items;
  }

  /// Is not null if the last batch's outputs are still where a GPU has put them. They then stay
  /// valid for as long as a copy of this is held, on any thread.
  std::shared_ptr<const void> owner_of_outputs() const { return sink_.owner; }

  Report report() const { return wiring_.report(); }

  /// What the last batch left in the columns and arenas, in the host's memory: see columns.hpp.
  ColumnStore& columns() { return wiring_.columns(); }

 private:
  struct Source final : Stage<In, Channel<In>> {
    void feed(std::span<const In> items) {
      for (const In& item : items) this->emit(item);
    }
    void fire(std::span<In> items) override { feed(items); }
  };

  /// The outputs are `kept` if they have all come from a GPU at once, and otherwise in `items`.
  struct Sink final : Stage<Out>, OutputKeeper<Out> {
    std::vector<Out> items;
    std::span<Out> kept;
    std::shared_ptr<void> owner;

    void clear() {
      items.clear();
      owner.reset();
    }

    void fire(std::span<Out> more) override {
      if (const auto earlier = std::exchange(owner, nullptr))
        items.assign(kept.begin(), kept.end());
      items.insert(items.end(), more.begin(), more.end());
    }

    void keep(std::span<Out> arrived, std::shared_ptr<void> memory) override {
      if (owner || !items.empty()) return fire(arrived);
      kept = arrived;
      owner = std::move(memory);
    }
  };

  Source source_;
  Sink sink_;
  Wiring wiring_;
};

}  // namespace weft
