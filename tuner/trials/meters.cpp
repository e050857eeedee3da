#include "tuner/trials/meters.hpp"

#include <dlfcn.h>
#include <malloc.h>

#include <algorithm>
#include <fstream>
#include <string>

namespace weft::tuner {
namespace {

template <class T>
T first_in(const std::filesystem::path& file, const T& otherwise) {
  T value{};
  return std::ifstream(file) >> value ? value : otherwise;
}

double status_bytes(std::string_view field) {
  std::ifstream status("/proc/self/status");
  for (std::string line; std::getline(status, line);) {
    if (line.starts_with(field)) return std::stod(line.substr(field.size())) * 1024;
  }
  return 0;
}

template <class Signature>
Signature* nvml(const char* name) {
  static void* const library = dlopen("libnvidia-ml.so.1", RTLD_NOW);
  return library == nullptr ? nullptr : reinterpret_cast<Signature*>(dlsym(library, name));
}

}  // namespace

EnergyMeter::EnergyMeter(const std::filesystem::path& powercap) {
  constexpr double kMicro = 1e-6;
  std::error_code absent;
  for (const auto& entry : std::filesystem::directory_iterator(powercap, absent)) {
    const std::filesystem::path& zone = entry.path();
    // The other zones are parts of a package, or duplicates of one, and would count twice.
    const bool is_package = zone.filename().native().starts_with("intel-rapl:") &&
                            first_in<std::string>(zone / "name", "").starts_with("package");
    if (!is_package || first_in(zone / "energy_uj", -1.0) < 0) continue;
    counters_.push_back({[zone] { return first_in(zone / "energy_uj", 0.0) * kMicro; },
                         first_in(zone / "max_energy_range_uj", 0.0) * kMicro});
  }
}

void EnergyMeter::add_gpus() {
  auto* const start = nvml<int()>("nvmlInit_v2");
  auto* const find = nvml<int(unsigned, void**)>("nvmlDeviceGetHandleByIndex_v2");
  auto* const read = nvml<int(void*, unsigned long long*)>("nvmlDeviceGetTotalEnergyConsumption");
  if (start == nullptr || find == nullptr || read == nullptr || start() != 0) return;
  void* gpu = nullptr;
  for (unsigned index = 0; find(index, &gpu) == 0; ++index) {
    if (unsigned long long millijoules = 0; read(gpu, &millijoules) != 0) continue;
    const auto joules = [read, gpu] {
      unsigned long long millijoules = 0;
      read(gpu, &millijoules);
      return static_cast<double>(millijoules) * 1e-3;
    };
    counters_.push_back({joules, 0});
    min_seconds_ = 0.5;
  }
}

double EnergyMeter::joules_of(const std::function<void()>& work) const {
  std::vector<double> before(counters_.size());
  std::ranges::transform(counters_, before.begin(),
                         [](const Counter& each) { return each.joules(); });
  work();
  double total = 0;
  for (std::size_t i = 0; i < counters_.size(); ++i) {
    const double used = counters_[i].joules() - before[i];
    total += used < 0 ? used + counters_[i].range : used;
  }
  return total;
}

double peak_bytes_of(const std::function<void()>& work) {
  constexpr double kPage = 4096;
  // Otherwise the work could reuse freed pages that are already resident.
  malloc_trim(0);
  std::ofstream("/proc/self/clear_refs") << 5;  // resets the peak resident size
  const double before = status_bytes("VmRSS:") - status_bytes("RssFile:");
  work();
  return std::max(status_bytes("VmHWM:") - status_bytes("RssFile:") - before, kPage);
}

}  // namespace weft::tuner
