#include "align/mapping/design_space.hpp"

#include <algorithm>
#include <utility>

#include <weft/core/error.hpp>
#include <weft/strategies/schedule.hpp>
#include <weft_designs/load.hpp>

#include "align/batch/items.hpp"
#include "align/mapping/kernels.hpp"

namespace gpualign {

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
    const auto axis = std::ranges::find(space.axes(), key, &weft::designs::Axis::name);
    for (const char* device : {"gpu", "both"}) {
      if (axis != space.axes().end() && std::ranges::count(axis->values, device) == 0) continue;
      settings.push_back(fmt::format("{}={}", key, device));
      break;
    }
  }
  features.gpu = true;
  return space.given(features).design(settings);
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
