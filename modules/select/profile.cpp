#include <weft/select/profile.hpp>

#include <oneapi/tbb/task_arena.h>

#include <cmath>
#include <utility>

#include <weft/core/clock.hpp>

namespace weft {

Profile profile_of(const Workload& workload, Design design, const Registry& registry) {
  constexpr int kMaxRuns = 6;
  constexpr double kMaxSeconds = 0.2;

  // Each module gets its own registry entry, so that its items are recorded in its own shape log.
  std::map<std::string, ShapeLog> logs;
  Registry logging;
  for (ModuleDesign& module : design.modules) {
    KernelEntry entry = registry.at(module.kernel);
    entry.make = [make = entry.make, log = &logs[module.name]](const std::any& context,
                                                               Schedule schedule) {
      schedule.shape_log = log;
      return make(context, schedule);
    };
    logging.add(module.kernel = module.name, std::move(entry));
    module.settings.erase(std::string(kDevice));
  }

  return tbb::task_arena(1).execute([&] {
    const std::unique_ptr<Harness> harness = workload.harness(design, logging);
    Profile fastest{.seconds = HUGE_VAL};
    const double deadline = now() + kMaxSeconds;
    for (int run = 0; run == 0 || (run < kMaxRuns && now() < deadline); ++run) {
      for (auto& [module, log] : logs) log = {};
      const double start = now();
      harness->run();
      if (const double seconds = now() - start; seconds < fastest.seconds)
        fastest = {logs, seconds};
    }
    fastest.report = harness->report();
    return fastest;
  });
}

}  // namespace weft
