#include "align/mapping/design_space.hpp"

#include <algorithm>
#include <utility>

#include <weft/core/error.hpp>
#include <weft/strategies/schedule.hpp>
#include <weft_designs/load.hpp>

#include "align/batch/items.hpp"
#include "align/mapping/kernels.hpp"

namespace gpualign {
namespace {

/// Whether the space lets a parameter have this value. One that the design leaves out may have any.
bool allows(const weft::designs::Space& space, const std::string& key, std::string_view value) {
  const auto axis = std::ranges::find(space.axes(), key, &weft::designs::Axis::name);
  return axis == space.axes().end() || std::ranges::count(axis->values, value) > 0;
}

/// Fuses the links from cutting a short read's seeds to its triage, where the space allows it. The
/// seeds of long reads are too uneven for that: their lookups are better divided anew.
void fuse_seed_search(weft::Design& design, const weft::designs::Space& space) {
  const auto runs = [&](const std::string& name, std::string_view kernel) {
    const auto module = std::ranges::find(design.modules, name, &weft::ModuleDesign::name);
    return module != design.modules.end() && module->kernel == kernel;
  };
  for (const weft::ModuleDesign& module : design.modules) {
    const bool feeds_enumeration = std::ranges::any_of(design.links, [&](const weft::Link& link) {
      return link.from == module.name && runs(link.to, "enumerate_hits");
    });
    const bool is_in_search =
        module.kernel == "seed_lookup"
            ? feeds_enumeration
            : module.kernel == "enumerate_hits" || module.kernel == "short_extension" ||
                  module.kernel == "ungapped_check" || module.kernel == "triage";
    // The CPU refuses these settings under a fused link, and it checks the GPU with this design.
    const bool is_planned = module.settings.contains("binning") ||
                            module.settings.contains("balancing") ||
                            module.settings.contains("grain");
    if (is_in_search && !is_planned && allows(space, module.name + ".link", weft::kFused)) {
      for (weft::Link& link : design.links) link.fused |= link.to == module.name;
    }
  }
}

}  // namespace

weft::designs::Space DesignSpace::space_for(weft::Features features) const {
  const weft::designs::Space on_cpu = space.given(features);
  features.gpu = true;
  return on_cpu.size() == 0 ? space.given(features) : on_cpu;
}

weft::Design DesignSpace::gpu_design_for(weft::Features features) const {
  std::vector<std::string> settings;
  for (const weft::ModuleDesign& module : design_for(features).modules) {
    if (!kernels.at(module.kernel).make_on_gpu) continue;
    const std::string key = fmt::format("{}.{}", module.name, weft::kDevice);
    for (const char* device : {"gpu", "both"}) {
      if (!allows(space, key, device)) continue;
      settings.push_back(fmt::format("{}={}", key, device));
      break;
    }
  }
  features.gpu = true;
  weft::Design design = space.given(features).design(settings);
  fuse_seed_search(design, space);
  return design;
}

std::string_view code_digest() {
  return
#include "aligner_digest.inc"
      ;
}

DesignSpace load_design_space(const std::optional<std::string>& file,
                              const std::vector<std::string>& settings, bool exhaustive) {
  weft::Registry usable;
  add_aligner_kernels(usable, exhaustive);
  weft::Registry known = usable;
  add_aligner_kernels(known, !exhaustive);

  const std::string shipped = exhaustive ? "built-in:search.design" : "built-in:map_reads.design";
  const weft::designs::Space whole = weft::designs::load(file.value_or(shipped), known);
  weft::designs::Space space = whole.pinned(settings);
  const weft::Design design =
      space.size() == 0 ? space.given({.gpu = true}).design() : space.design();
  for (const weft::ModuleDesign& module : design.modules) {
    if (usable.contains(module.kernel)) continue;
    throw weft::Error("{} uses {}, which runs only {} --exhaustive", design.name, module.kernel,
                      exhaustive ? "without" : "with");
  }
  try {
    usable.check(design, weft::type_name(typeid(ReadIndex)),
                 weft::type_name(typeid(AlignmentRecord)));
  } catch (const weft::Error& error) {
    throw weft::Error("{} does not lead from reads to alignment records: {}", design.name,
                      error.what());
  }
  return {std::move(usable), std::move(space), whole};
}

}  // namespace gpualign
