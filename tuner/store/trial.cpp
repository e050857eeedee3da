#include "tuner/store/trial.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <chrono>
#include <cstdlib>
#include <ctime>
#include <map>
#include <sstream>

#include <weft/cpu/target.hpp>

namespace weft::tuner {

void Trial::extend(Trial later) {
  if (!succeeded()) return;
  if (later.succeeded())
    later.samples.insert(later.samples.begin(), samples.begin(), samples.end());
  *this = std::move(later);
}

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

double seconds_at(const std::string& time) {
  std::tm minute{};
  const char* const seconds = strptime(time.c_str(), "%Y-%m-%dT%H:%M:", &minute);
  if (seconds == nullptr) return 0;
  return static_cast<double>(timegm(&minute)) + std::strtod(seconds, nullptr);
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

std::string setting_text(std::string_view name, std::string_view value) {
  const std::string_view marks = value.starts_with('-') ? "_.+-/:@%=" : "_.+-/:@%";
  const bool plain = !value.empty() && std::ranges::all_of(value, [&](unsigned char letter) {
    return std::isalnum(letter) != 0 || marks.find(static_cast<char>(letter)) != marks.npos;
  });
  return fmt::format("{0}={2}{1}{2}", name, value, plain ? "" : "\"");
}

std::string changes_of(const Settings& settings, const Settings& from) {
  std::vector<std::string> words;
  for (const auto& [name, value] : settings) {
    if (!from.contains(name) || from.at(name) != value) words.push_back(setting_text(name, value));
  }
  return fmt::to_string(fmt::join(words, " "));
}

void add_run(Traits& traits, const Settings& settings) {
  if (!settings.contains(kRunThreads) || !settings.contains(kRunSimd)) return;
  traits[kThreads] = std::strtod(settings.at(kRunThreads).c_str(), nullptr);
  traits[kVectorBytes] = static_cast<double>(vector_bytes_of(settings.at(kRunSimd)));
}

}  // namespace weft::tuner
