#include <weft/pipeline/graph.hpp>

#include <algorithm>

#include <weft/core/error.hpp>
#include <weft/core/topology.hpp>
#include <weft/pipeline/columns.hpp>
#include <weft/pipeline/placement.hpp>
#include <weft/strategies/schedule.hpp>

namespace weft {
namespace {

bool is_fused_into(const ModuleDesign& module, std::span<const Link> links) {
  return std::ranges::any_of(
      links, [&](const Link& link) { return link.fused && link.to == module.name; });
}

/// The settings that would give the module this schedule again.
Settings settings_of(const Schedule& schedule, const KernelEntry& kernel, bool fused) {
  if (kernel.variants.empty()) return {};
  Settings settings = schedule.settings();
  std::erase_if(settings, [&](const auto& setting) {
    return fused &&
           (setting.first.starts_with("balancing") || setting.first == Schedule::kGrain.name);
  });
  return settings;
}

}  // namespace

Report& Report::operator+=(const Report& other) {
  auto next = modules.begin();
  for (const ModuleReport& module : other.modules) {
    auto own = std::ranges::find(modules, module.name, &ModuleReport::name);
    if (own == modules.end())
      own = modules.insert(next, {module.name, module.kernel, module.settings});
    own->counters += module.counters;
    next = own + 1;
  }
  gpu_batches += other.gpu_batches;
  gpu_host_seconds += other.gpu_host_seconds;
  return *this;
}

GpuTraffic Report::traffic() const {
  GpuTraffic sum;
  for (const ModuleReport& module : modules) sum += module.counters.traffic;
  return sum;
}

Wiring::Wiring(const Design& design, const Registry& registry, const std::any& context,
               const End& input, const End& output, std::any stream)
    : stream_(std::move(stream)), columns_(std::make_unique<ColumnStore>()) {
  const std::vector<const ModuleDesign*> modules = registry.check(design, input.type, output.type);
  const auto on_gpu = modules_on_gpu(design, registry);
  uses_gpu_ = !on_gpu.empty();
  std::vector<Link> links = design.links;
  for (Link& link : links) {
    const bool to_gpu = on_gpu.contains(link.to);
    link.fused &= !link.feedback && on_gpu.contains(link.from) == to_gpu &&
                  (!to_gpu || std::ranges::count(links, link.to, &Link::to) == 1);
  }

  const Contexts contexts = Contexts::from(context, design);
  nodes_.push_back({{.name = std::string(kInput)}, &input.module});
  for (const ModuleDesign* module : modules) {
    const KernelEntry& kernel = registry.at(module->kernel);
    try {
      const bool is_on_gpu = on_gpu.contains(module->name);
      const bool fused = is_fused_into(*module, links);
      const Schedule schedule =
          Schedule::parse(module->settings, kernel.variants, fused && !is_on_gpu);
      const std::any& own = contexts.of(module->name);
      owned_.push_back(is_on_gpu ? kernel.make_on_gpu(own, schedule, stream_)
                                 : kernel.make(own, schedule));
      owned_.back()->has_fused_input_ = fused && is_on_gpu;
      const Settings settings = settings_of(schedule, kernel, fused && !is_on_gpu);
      nodes_.push_back({{module->name, module->kernel, settings}, owned_.back().get()});
    } catch (const DeviceError&) {
      throw;
    } catch (const Error& error) {
      throw Error("{}: {}", module->name, error.what());
    }
  }
  nodes_.push_back({{.name = std::string(kOutput)}, &output.module});

  group_nodes(design);
  for (const Node& consumer : nodes_) {
    consumer.module->stopwatch_ = &stopwatch_;
    consumer.module->columns_ = columns_.get();
    for (const Link& link : links) {
      if (link.to == consumer.about.name) connect(link);
    }
  }
  find_unordered_inputs(links);
}

Wiring::~Wiring() = default;

void Wiring::group_nodes(const Design& design) {
  groups_.emplace_back().nodes = {&nodes_.front()};
  for (const ModuleGroup& modules : groups_upstream_first(design)) {
    Group& group = groups_.emplace_back();
    for (const ModuleDesign* module : modules) {
      group.nodes.emplace_back(&node(module->name))->group = groups_.size() - 1;
    }
  }
  nodes_.back().group = groups_.size();
  groups_.emplace_back().nodes = {&nodes_.back()};
}

/// Parents lose their order where links merge, and after a loop, whose rounds each start again from
/// the first parent.
void Wiring::find_unordered_inputs(std::span<const Link> links) {
  for (const Node& consumer : nodes_) {
    for (std::size_t inputs = 0; const Link& link : links) {
      if (link.to != consumer.about.name) continue;
      const Node& from = node(link.from);
      const bool ordered = from.module->input_in_order_ || from.module->restores_order();
      if (++inputs > 1 || !ordered || !groups_[from.group].feedback.empty()) {
        consumer.module->input_in_order_ = false;
      }
    }
  }
}

Wiring::Node& Wiring::node(std::string_view name) {
  return *std::ranges::find_if(nodes_, [&](const Node& each) { return each.about.name == name; });
}

void Wiring::connect(const Link& link) {
  Node& from = node(link.from);
  Node& to = node(link.to);
  Outlet& outlet = from.module->outlet(link.channel);
  outlet.connect(*to.module, link.fused ? Link::kFusedItems : link.capacity);
  from.outlets.push_back(&outlet);
  if (link.feedback) {
    groups_[to.group].feedback.push_back(outlet.insert_feedback_queue(link));
    return;
  }

  to.about.settings[std::string(kLink)] = link.fused ? kFused : kQueue;
  if (!link.fused) {
    to.about.settings[std::string(Link::kCapacity.name)] = std::to_string(link.capacity);
  }
}

void Wiring::start_batch(std::size_t parents) { columns_->start_batch(parents); }

void Wiring::drain() {
  for (const Group& group : groups_) {
    end_round(group);
    while (start_round(group)) {
      for (const auto& queue : group.feedback) queue->deliver();
      end_round(group);
    }
    for (const auto& queue : group.feedback) queue->end_batch();
  }
  columns_->end_batch();
  for (const Node& each : nodes_) {
    each.module->wait_for_device();
    each.module->loop_round_ = 0;
    each.module->recycle_outputs();
  }
  if (uses_gpu_) ++gpu_batches_;
}

/// Returns false if nothing was fed back, which ends the loop.
bool Wiring::start_round(const Group& group) {
  bool any_items = false;
  for (const auto& queue : group.feedback) any_items |= queue->start_round();
  if (!any_items) return false;
  for (const Node* each : group.nodes) ++each->module->loop_round_;
  return true;
}

void Wiring::end_round(const Group& group) {
  for (const Node* each : group.nodes) {
    const Stopwatch::Turn turn(stopwatch_, each->module->counters_);
    each->module->end_batch();
    for (Outlet* outlet : each->outlets) outlet->flush();
  }
}

Report Wiring::report() const {
  Report report{.gpu_batches = gpu_batches_};
  for (const Node& each : std::span(nodes_).subspan(1, owned_.size())) {
    report.modules.emplace_back(each.about).counters = each.module->counters_;
  }
  return report;
}

}  // namespace weft
