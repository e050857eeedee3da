// Meters of energy and memory. They only read, and change no setting of the hardware.
#pragma once

#include <filesystem>
#include <functional>
#include <string_view>
#include <vector>

namespace weft::tuner {

inline constexpr std::string_view kNoEnergyCounters =
    "energy cannot be measured here: no RAPL counter in /sys/class/powercap is readable (they "
    "often "
    "need root), and NVML shows no GPU that counts energy";

/// Measures the energy used by all CPU packages that RAPL reports, by their memory, and by a GPU if
/// one is added.
class EnergyMeter {
 public:
  explicit EnergyMeter(const std::filesystem::path& powercap = "/sys/class/powercap");

  /// Returns a function of one of the driver's libraries, or null if either is absent.
  using FindFunction = void*(const char* library, const char* name);
  static FindFunction find_in_driver;

  /// Adds the GPU that trials run on, which is CUDA's first, if NVML counts its energy. The driver
  /// does not survive a fork, so call this in the process that measures.
  void add_gpu(FindFunction& find = find_in_driver);

  bool empty() const { return counters_.empty(); }

  /// The counters are updated only at intervals, so shorter work than this is measured badly.
  double min_seconds() const { return min_seconds_; }

  double joules_of(const std::function<void()>& work) const;

 private:
  struct Counter {
    std::function<double()> joules;
    double range;  ///< the value at which the counter wraps to 0
  };

  std::vector<Counter> counters_;
  double min_seconds_ = 0.02;
};

/// Runs `work`, and returns the peak resident memory of the process above what it held before.
double peak_bytes_of(const std::function<void()>& work);

}  // namespace weft::tuner
