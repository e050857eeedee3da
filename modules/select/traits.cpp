#include <weft/select/traits.hpp>

#include <oneapi/tbb/task_arena.h>

#include <algorithm>
#include <ranges>

#include <weft/cpu/target.hpp>
#include <weft/pipeline/graph.hpp>

namespace weft {

Traits traits_of(const Features& features) {
  Traits traits;
  for (const auto& [name, value] : kFeatures) {
    if (features.*value) traits.emplace(name, *(features.*value));
  }
  return traits;
}

Traits traits_here(const Features& features) {
  Traits traits = traits_of(features);
  traits[kThreads] = tbb::this_task_arena::max_concurrency();
  traits[kVectorBytes] = static_cast<double>(vector_bytes());
  return traits;
}

void add_survival(Traits& traits, const Report& report) {
  for (const ModuleReport& module : report.modules | std::views::drop(1)) {
    const auto inputs = std::max<std::uint64_t>(report.modules.front().counters.lanes.items, 1);
    traits[std::string(kSurvival) + module.name] =
        static_cast<double>(module.counters.lanes.items) / static_cast<double>(inputs);
  }
}

}  // namespace weft
