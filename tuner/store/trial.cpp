#include "tuner/store/trial.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <map>
#include <sstream>

#include <weft/cpu/target.hpp>

namespace weft::tuner {

std::vector<Trial> Study::standings() const {
  std::map<Settings, const Trial*> latest;
  for (const Trial& trial : trials) {
    const Trial*& standing = latest[trial.settings];
    if (standing == nullptr || standing->succeeded()) standing = &trial;
  }
  std::vector<Trial> ranked;
  ranked.reserve(latest.size());
  for (const auto& [settings, trial] : latest) ranked.push_back(*trial);
  std::ranges::stable_sort(ranked, {}, &Trial::cost);
  return ranked;
}

const Trial& best_of(std::span<const Trial> standings) {
  const auto closer = std::ranges::find_if(standings, [](const Trial& trial) {
    return trial.succeeded() && trial.phase != Phase::search;
  });
  return closer == standings.end() ? standings.front() : *closer;
}

std::vector<ModuleCount> counters_of(const Report& report, double runs) {
  std::vector<ModuleCount> counts;
  counts.reserve(report.modules.size());
  for (const auto& [name, kernel, settings, counters] : report.modules) {
    counts.push_back({name, static_cast<double>(counters.lanes.items) / runs,
                      counters.lanes.occupancy(),
                      std::chrono::duration<double>(counters.time).count() / runs});
  }
  return counts;
}

std::string line_of(const Settings& settings) {
  std::vector<std::string> words;
  for (const auto& [name, value] : settings) {
    if (name != kRunThreads && name != kRunSimd) words.push_back(fmt::format("{}={}", name, value));
  }
  return fmt::to_string(fmt::join(words, " "));
}

Settings settings_in(std::string_view line) {
  Settings settings;
  std::istringstream words{std::string(line)};
  for (std::string word; words >> word;)
    settings[word.substr(0, word.find('='))] = word.substr(word.find('=') + 1);
  return settings;
}

std::string changes_of(const Settings& settings, const Settings& from) {
  std::vector<std::string> words;
  for (const auto& [name, value] : settings) {
    if (!from.contains(name) || from.at(name) != value)
      words.push_back(fmt::format("{}={}", name, value));
  }
  return fmt::to_string(fmt::join(words, " "));
}

void add_run(Traits& traits, const Settings& settings) {
  if (!settings.contains(kRunThreads) || !settings.contains(kRunSimd)) return;
  traits[kThreads] = std::strtod(settings.at(kRunThreads).c_str(), nullptr);
  traits[kVectorBytes] = static_cast<double>(vector_bytes_of(settings.at(kRunSimd)));
}

std::string cost_text(double cost, Objective objective, int digits) {
  const auto in = [&](double unit, const char* prefix, const char* name) {
    return fmt::format("{:.{}g} {}{}", cost / unit, cost / unit < 999 ? digits : 6, prefix, name);
  };
  if (objective == Objective::memory) return cost < 1e6 ? in(1e3, "k", "B") : in(1e6, "M", "B");
  const char* const name = objective == Objective::time ? "s" : "J";
  if (cost >= 1 || cost == 0) return in(1, "", name);
  return cost >= 1e-3 ? in(1e-3, "m", name) : in(1e-6, "u", name);
}

}  // namespace weft::tuner
