#include "tuner/verify.hpp"

#include <fmt/core.h>

#include <chrono>
#include <utility>

#include <weft/core/error.hpp>
#include <weft/pipeline/testbed.hpp>

namespace weft::tuner {

void verify(const designs::Space& space, std::span<const designs::Point> points,
            const Registry& registry, Sample batch,
            const std::function<void(const std::string&)>& report) {
  const Testbed testbed(space.design(), registry, std::move(batch));
  for (const designs::Point& point : points) {
    const auto trial = testbed.run(space.design_at(point));
    const std::string settings = space.settings_at(point);
    if (!trial.fault.empty())
      throw Error("{}, under {}", trial.fault, settings.empty() ? "the defaults" : settings);
    Counters lanes;
    for (const ModuleReport& module : trial.report.modules) lanes += module.counters.lanes;
    report(fmt::format("ok {:9.3f} ms  occupancy {:.2f}  {}",
                       std::chrono::duration<double, std::milli>(trial.time).count(),
                       lanes.occupancy(), settings));
  }
}

}  // namespace weft::tuner
