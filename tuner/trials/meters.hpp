// Meters of energy and memory. They only read, and change no setting of the hardware.
#pragma once

#include <filesystem>
#include <functional>
#include <vector>

namespace weft::tuner {

/// Of all the CPU packages that RAPL shows, and all the GPUs that NVML does.
class EnergyMeter {
 public:
  explicit EnergyMeter(const std::filesystem::path& powercap = "/sys/class/powercap");

  /// NVML does not survive a fork, so call this in the process that measures.
  void add_gpus();

  bool empty() const { return counters_.empty(); }

  /// The counters move in steps, so work that is shorter than this is measured badly.
  double least_seconds() const { return least_seconds_; }

  double joules_of(const std::function<void()>& work) const;

 private:
  struct Counter {
    std::function<double()> joules;
    double range;  ///< at which it starts again from 0
  };

  std::vector<Counter> counters_;
  double least_seconds_ = 0.02;
};

/// The most that the process held during the work, beyond what it held before.
double peak_bytes_of(const std::function<void()>& work);

}  // namespace weft::tuner
