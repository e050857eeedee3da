#include <weft/core/text.hpp>
#include <weft/select/selector.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <sstream>
#include <utility>

#include <weft/core/design.hpp>
#include <weft/core/error.hpp>
#include <weft/select/tables.hpp>

namespace weft {
namespace {

/// Parses the table's designs, each of which has one module, named after the kernel. Settings of
/// links are skipped, because a direct call has no link.
std::vector<Schedule> schedules_in(const Table& table, std::string_view kernel,
                                   std::span<const Variant> variants) {
  std::vector<Schedule> schedules;
  for (const std::string& settings : table.designs) {
    Design design{.name = std::string(kernel), .modules = {{std::string(kernel)}}};
    std::istringstream words(settings);
    for (std::string setting; words >> setting;) {
      if (!setting.starts_with(fmt::format("{}.link", kernel))) design.set(setting);
    }
    schedules.push_back(Schedule::parse(design.modules.front().settings, variants));
  }
  return schedules;
}

/// Whether one item may be a large part of a thread's work. The shipped tables' items are all too
/// small to show that threads must then share it, as they do under each kernel's usual schedule.
bool has_outsized_item(const Features& features) {
  const double threads = tbb::this_task_arena::max_concurrency();
  return features.skew && features.count && 4 * threads * *features.skew > *features.count;
}

}  // namespace

Selector::Selector(std::string_view kernel, std::span<const Variant> variants, Schedule usual,
                   Adapt adapt)
    : usual_(std::move(usual)) {
  const auto add = [&](const Table& table, bool shipped) {
    sources_.push_back({Predictor(table), schedules_in(table, kernel, variants), shipped});
    if (shipped && adapt != nullptr) std::ranges::for_each(sources_.back().schedules, adapt);
  };
  const std::filesystem::path own = table_beside(default_store(), kernel);
  try {
    if (std::error_code absent; exists(own, absent)) add(Table::parse(contents_of(own)), false);
  } catch (const Error& error) {
    fmt::print(stderr, "weft: warning: {}: {}; going on without it\n", own.native(), error.what());
  }
  if (const std::optional<Table> table = shipped_table(kernel)) add(*table, true);
}

const Schedule& Selector::choose(const Features& features) const {
  const Traits traits = traits_here(features);
  for (const auto& [predictor, schedules, shipped] : sources_) {
    if (shipped && has_outsized_item(features)) continue;
    Forecast forecast = predictor.forecast(traits);
    if (!shipped && !predictor.covers(traits, forecast)) continue;
    const auto can_run = [&](const Schedule& each) {
      return features.gpu || each.device == Device::cpu;
    };
    for (std::size_t i = 0; i < schedules.size(); ++i) {
      if (!can_run(schedules[i])) forecast.slowdowns[i] = std::numeric_limits<double>::infinity();
    }
    const Schedule& best = schedules[forecast.best(Forecast::kWorthwhile)];
    if (can_run(best)) return best;
  }
  return usual_;
}

}  // namespace weft
