#include <weft/pipeline/module.hpp>

namespace weft {

ModuleCounters& ModuleCounters::operator+=(const ModuleCounters& other) {
  lanes += other.lanes;
  items_on_gpu += other.items_on_gpu;
  firings += other.firings;
  time += other.time;
  traffic += other.traffic;
  return *this;
}

ModuleCounters* Stopwatch::switch_to(ModuleCounters* account) {
  const auto now = std::chrono::steady_clock::now();
  if (running_ != nullptr) running_->time += now - since_;
  since_ = now;
  return std::exchange(running_, account);
}

}  // namespace weft
