#include "tuner/trials/meters.hpp"

#include <dlfcn.h>
#include <malloc.h>

#include <algorithm>
#include <array>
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
Signature* as(void* function) {
  return reinterpret_cast<Signature*>(function);
}

/// The PCI address of CUDA's first GPU, or an empty string. NVML numbers the GPUs in another order,
/// and ignores CUDA_VISIBLE_DEVICES.
std::string address_of_first_gpu(EnergyMeter::FindFunction& find) {
  constexpr const char* kCuda = "libcuda.so.1";
  auto* const start = as<int(unsigned)>(find(kCuda, "cuInit"));
  auto* const get = as<int(int*, int)>(find(kCuda, "cuDeviceGet"));
  auto* const locate = as<int(char*, int, int)>(find(kCuda, "cuDeviceGetPCIBusId"));
  if (start == nullptr || get == nullptr || locate == nullptr || start(0) != 0) return {};
  int gpu = 0;
  std::array<char, 32> address{};
  if (get(&gpu, 0) != 0 || locate(address.data(), address.size(), gpu) != 0) return {};
  return address.data();
}

}  // namespace

EnergyMeter::EnergyMeter(const std::filesystem::path& powercap) {
  constexpr double kMicro = 1e-6;
  std::error_code absent;
  for (const auto& entry : std::filesystem::directory_iterator(powercap, absent)) {
    const std::filesystem::path& zone = entry.path();
    // DRAM is listed under a package, but is not part of its count. The other zones are parts of a
    // package, duplicates of one, or the whole platform, and would count twice.
    const auto kind = first_in<std::string>(zone / "name", "");
    const bool counts = zone.filename().native().starts_with("intel-rapl:") &&
                        (kind.starts_with("package") || kind == "dram");
    if (!counts || first_in(zone / "energy_uj", -1.0) < 0) continue;
    counters_.push_back({[zone] { return first_in(zone / "energy_uj", 0.0) * kMicro; },
                         first_in(zone / "max_energy_range_uj", 0.0) * kMicro});
  }
}

void* EnergyMeter::find_in_driver(const char* library, const char* name) {
  void* const loaded = dlopen(library, RTLD_NOW);
  return loaded == nullptr ? nullptr : dlsym(loaded, name);
}

void EnergyMeter::add_gpu(FindFunction& find) {
  constexpr const char* kNvml = "libnvidia-ml.so.1";
  auto* const start = as<int()>(find(kNvml, "nvmlInit_v2"));
  auto* const get = as<int(const char*, void**)>(find(kNvml, "nvmlDeviceGetHandleByPciBusId_v2"));
  auto* const read =
      as<int(void*, unsigned long long*)>(find(kNvml, "nvmlDeviceGetTotalEnergyConsumption"));
  if (start == nullptr || get == nullptr || read == nullptr || start() != 0) return;
  void* gpu = nullptr;
  if (get(address_of_first_gpu(find).c_str(), &gpu) != 0) return;
  if (unsigned long long millijoules = 0; read(gpu, &millijoules) != 0) return;
  const auto joules = [read, gpu] {
    unsigned long long millijoules = 0;
    read(gpu, &millijoules);
    return static_cast<double>(millijoules) * 1e-3;
  };
  counters_.push_back({joules, 0});
  min_seconds_ = 0.5;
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
