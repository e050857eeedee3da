#include <weft/pipeline/testbed.hpp>

#include <algorithm>
#include <utility>
#include <vector>

#include <weft/core/error.hpp>

namespace weft {
namespace {

/// The kernel at the other end of the link that leaves the input, or enters the output.
std::pair<const KernelEntry&, const Link&> next_to(std::string_view end, const Design& design,
                                                   const Registry& registry) {
  for (const Link& link : design.links) {
    if (link.from != end && link.to != end) continue;
    const std::string& name = link.from == end ? link.to : link.from;
    const auto module = std::ranges::find(design.modules, name, &ModuleDesign::name);
    if (module != design.modules.end()) return {registry.at(module->kernel), link};
  }
  throw Error("no module of {} is linked to its {}", design.name, end);
}

std::string output_type_of(const Design& design, const Registry& registry) {
  const auto [kernel, link] = next_to(kOutput, design, registry);
  const auto channel = std::ranges::find(kernel.channels, link.channel, &Port::name);
  return channel == kernel.channels.end() ? "" : channel->type;  // which Registry::check refuses
}

/// The design's kernels as plain steps that run their references.
Registry references_for(const Design& design, const Registry& registry) {
  Registry references;
  for (const ModuleDesign& module : design.modules) {
    if (references.contains(module.kernel)) continue;
    KernelEntry entry = registry.at(module.kernel);
    if (!entry.variants.empty()) {
      if (!entry.oracle || !entry.oracle->make_reference) {
        throw Error("the kernel '{}' has no scalar reference", module.kernel);
      }
      entry.variants.clear();
      entry.make = entry.oracle->make_reference;
    }
    references.add(module.kernel, std::move(entry));
  }
  return references;
}

Design without_strategies(Design design) {
  for (ModuleDesign& module : design.modules) module.settings.clear();
  for (Link& link : design.links) link.fused = false;
  return design;
}

}  // namespace

Testbed::Testbed(const Design& design, const Registry& registry, std::size_t size,
                 std::uint64_t seed)
    : registry_(registry),
      input_type_(next_to(kInput, design, registry).first.input_type),
      output_type_(output_type_of(design, registry)) {
  for (const ModuleDesign* module : registry.check(design, input_type_, output_type_)) {
    const KernelEntry& kernel = registry.at(module->kernel);
    if (!kernel.oracle) continue;
    if (!sample_.source && kernel.oracle->generate && kernel.input_type == input_type_) {
      sample_ = kernel.oracle->generate(size, seed);
    }
    // The first to emit this type states the bound, which a filter after it does not change.
    if (!record_ && kernel.channels.front().type == output_type_) record_ = kernel.oracle->record;
  }
  if (!sample_.source)
    throw Error("no kernel of {} generates its input, {}", design.name, input_type_);
  if (!record_) {
    throw Error(
        "the outputs of {} cannot be compared: {} needs an operator==, and a kernel or "
        "chain that emits it",
        design.name, output_type_);
  }
  expected_ = record_();
  run(without_strategies(design), references_for(design, registry), *expected_);
}

Trial Testbed::run(const Design& point) const {
  const std::unique_ptr<Recording> recording = record_();
  Trial trial = run(point, registry_, *recording);
  trial.fault = recording->difference_from(*expected_);
  return trial;
}

Trial Testbed::run(const Design& design, const Registry& registry, Recording& recording) const {
  const std::unique_ptr<Module> source = sample_.source();
  Wiring wiring(design, registry, sample_.context, {*source, input_type_},
                {recording.sink(), output_type_});
  const auto start = std::chrono::steady_clock::now();
  wiring.drain();
  const auto time = std::chrono::steady_clock::now() - start;
  return {wiring.report(), time};
}

}  // namespace weft
