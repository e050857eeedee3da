#pragma once

#include <oneapi/tbb/task_arena.h>

#include <span>
#include <string_view>
#include <vector>

#include <weft/select/predictor.hpp>
#include <weft/strategies/schedule.hpp>

namespace weft {

/// Chooses the schedule of a kernel's plain call. It asks the table of the
/// user's store if that knows a similar input, and else the shipped one. Threads may share it.
class Selector {
 public:
  /// A table that is damaged is passed over, with a warning on standard error.
  Selector(std::string_view kernel, std::span<const Variant> variants, Schedule usual);

  /// Its device is the CPU, unless the features say that a GPU is there.
  const Schedule& choose(const Features& features) const;

 private:
  struct Source {
    Predictor predictor;
    std::vector<Schedule> schedules;
    bool shipped;
  };

  Schedule usual_;
  std::vector<Source> sources_;
};

/// The choice for one batch of a kernel. It takes up to 60 us with cold caches, so a batch must
/// give each thread `least_work`. A smaller one gets the usual schedule, and no table is read for
/// it.
template <auto kVariants, auto kUsual>
const Schedule& choose_schedule(std::string_view kernel, std::size_t work, std::size_t least_work,
                                bool gpu, const auto& estimate) {
  static const Schedule usual = kUsual();
  if (work < least_work ||
      work / least_work < static_cast<std::size_t>(tbb::this_task_arena::max_concurrency()))
    return usual;
  static const Selector selector(kernel, kVariants(), usual);
  Features features = estimate();
  features.gpu = gpu;
  return selector.choose(features);
}

}  // namespace weft
