#include <weft/select/model.hpp>

#include <fmt/format.h>
#include <oneapi/tbb/task_arena.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <random>

#include <weft/select/occupancy.hpp>

namespace weft {
namespace {

/// Guesses the shapes of items whose cost is only known once they have run. Each item is assumed to
/// have the same chance of finishing at every step, so the lengths are geometrically distributed.
std::vector<Shape> guess_shapes(std::size_t items, std::uint64_t steps) {
  const double mean = static_cast<double>(steps) / static_cast<double>(items);
  std::mt19937 random;
  std::geometric_distribution<std::uint32_t> extra(1 / std::max(mean, 1.001));
  std::vector<Shape> shapes(std::min<std::size_t>(items, 1 << 13));
  for (Shape& shape : shapes) shape.length = 1 + extra(random);
  return shapes;
}

const Variant& variant_of(const Schedule& schedule, std::span<const Variant> variants) {
  return *std::ranges::find(variants, schedule.variant, &Variant::name);
}

Demand demand_of(const Variant& variant, Shape shape) {
  return variant.demand ? variant.demand(shape) : Demand{static_cast<double>(shape.cost())};
}

/// Rounds the longer side up to whole vectors, which is what an item costs under `per_vector`.
Shape padded(Shape shape, std::size_t lanes) {
  std::uint32_t& longer = shape.length > shape.width ? shape.length : shape.width;
  longer = static_cast<std::uint32_t>((longer + lanes - 1) / lanes * lanes);
  return shape;
}

}  // namespace

Model::Model(const Machine& machine, const Workload& workload, Design design,
             const Registry& registry)
    : machine_(machine), graph_for_each_thread_(workload.graph_for_each_thread) {
  // Each module gets its own registry entry, so that its items are recorded in its own shape log.
  Registry logging;
  for (ModuleDesign& module : design.modules) {
    KernelEntry entry = registry.at(module.kernel);
    Load& load = loads_[module.name] = {entry.variants};
    entry.make = [make = entry.make, &load](const std::any& context, Schedule schedule) {
      schedule.shape_log = &load.shape_log;
      return make(context, schedule);
    };
    logging.add(module.kernel = module.name, std::move(entry));
    module.settings.erase(std::string(kDevice));
  }
  report_ = tbb::task_arena(1).execute([&] {
    const std::unique_ptr<Harness> harness = workload.harness(design, logging);
    harness->run();
    return harness->report();
  });
  for (const ModuleReport& module : report_.modules) {
    Load& load = loads_[module.name];
    if (load.variants.empty() || load.shape_log.items == 0) {
      load.plain_seconds = std::chrono::duration<double>(module.counters.time).count();
    } else if (load.shape_log.shapes.empty()) {
      load.sized = false;
      load.shape_log.shapes =
          guess_shapes(load.shape_log.items, module.counters.lanes.useful_lane_steps);
    }
  }
}

double Model::seconds(const Design& point, std::size_t threads, std::size_t vector_bytes) const {
  double total = 0;
  for (const ModuleDesign& module : point.modules) {
    const Load& load = loads_.at(module.name);
    total += load.plain_seconds;
    if (load.variants.empty() || load.shape_log.shapes.empty()) continue;

    Setting setting{Schedule::parse(module.settings, load.variants), 0,
                    graph_for_each_thread_ ? 1 : threads, vector_bytes / sizeof(std::uint32_t)};
    setting.schedule.parameters.clear();
    setting.schedule.choices.clear();
    const Link& link = *std::ranges::find(point.links, module.name, &Link::to);
    setting.firing = link.fused ? Link::kFusedItems : link.capacity;
    if (link.fused) setting.schedule.binning = binning::None{};
    if (link.fused) setting.workers = 1;

    std::string key =
        fmt::format("{} {} {} {}", module.name, setting.firing, setting.workers, setting.lanes);
    for (const auto& [name, value] : setting.schedule.settings()) key += ' ' + value;
    const auto [known, is_new] = known_.try_emplace(key);
    if (is_new) {
      const bool there = setting.schedule.device != Device::cpu && machine_.gpu;
      known->second = (there ? on_gpu(load, setting) : on_cpu(load, setting)) *
                      static_cast<double>(load.shape_log.items) /
                      static_cast<double>(load.shape_log.shapes.size());
    }
    total += known->second;
  }
  return std::max(total / static_cast<double>(graph_for_each_thread_ ? threads : 1), 1e-9);
}

double Model::on_cpu(const Load& load, const Setting& setting) const {
  double total = 0;
  for (std::span<const Shape> rest = load.shape_log.shapes; !rest.empty();) {
    const std::size_t count = std::min(setting.firing, rest.size());
    total += one_firing(load, setting, rest.first(count));
    rest = rest.subspan(count);
  }
  return total;
}

double Model::one_firing(const Load& load, const Setting& setting,
                         std::span<const Shape> shapes) const {
  const auto seconds_for = [&](const Demand& demand) {
    return std::max(
        demand.operations / static_cast<double>(setting.lanes) / machine_.vectors_per_second,
        demand.bytes / machine_.bytes_per_second);
  };
  Plan::Costs costs = load.shape_log.costs;
  costs.grain = setting.schedule.grain.value_or(costs.grain);
  const Plan plan(shapes.size(), shapes.first(load.sized ? shapes.size() : 0), setting.schedule,
                  costs, setting.workers);

  std::vector<double> busy(setting.workers);
  for (std::size_t share = 0; share < plan.shares(); ++share) {
    double& worker = *std::ranges::min_element(busy);
    plan.for_each_bin(share, [&](ItemList items, const Schedule& schedule) {
      const Variant& variant = variant_of(schedule, load.variants);
      const bool per_lane = variant.name == kPerLane;
      Demand sum;
      for (const ItemIndex item : items) {
        const Demand one =
            demand_of(variant, per_lane ? shapes[item] : padded(shapes[item], setting.lanes));
        sum = {sum.operations + one.operations, sum.bytes + one.bytes};
      }
      if (per_lane)
        sum.operations /= occupancy_of(items, shapes, schedule.compaction, setting.lanes);
      worker += seconds_for(sum) + machine_.firing_seconds;
    });
    for (const auto [item, begin, end] : plan.pieces(share)) {
      worker += seconds_for(demand_of(variant_of(setting.schedule, load.variants), shapes[item])) *
                (end - begin) / shapes[item].length;
    }
  }
  const bool binned =
      load.sized && !std::holds_alternative<binning::None>(setting.schedule.binning);
  return std::ranges::max(busy) + machine_.firing_seconds +
         (binned ? machine_.binning_seconds * static_cast<double>(shapes.size()) : 0) +
         (plan.shares() > 1 ? machine_.launch_seconds : 0);
}

/// Each time the module runs, it uploads its items, and then plans, computes and returns them in a
/// few kernel launches.
double Model::on_gpu(const Load& load, const Setting& setting) const {
  constexpr double kLaunchesInAFiring = 4;
  const Variant& variant = variant_of(setting.schedule, load.variants);
  double total = 0;
  for (const Shape shape : load.shape_log.shapes) {
    const double bytes = 8.0 * (1.0 * shape.length + shape.width);
    total += demand_of(variant, shape).operations / machine_.gpu->operations_per_second +
             bytes / machine_.gpu->bytes_per_second;
  }
  const std::size_t firings = (load.shape_log.shapes.size() + setting.firing - 1) / setting.firing;
  return total + kLaunchesInAFiring * static_cast<double>(firings) * machine_.gpu->launch_seconds;
}

}  // namespace weft
