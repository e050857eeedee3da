#pragma once

#include <oneapi/tbb/task_arena.h>

#include <span>
#include <string_view>
#include <vector>

#include <weft/select/predictor.hpp>
#include <weft/strategies/schedule.hpp>

namespace weft {

/// Chooses a schedule for a kernel that is called directly, outside a graph. It uses the table that
/// the tuner saved with the user's trial store if that has a similar input, and otherwise the table
/// shipped with Weft, unless a few items make up the batch. It is thread-safe.
class Selector {
 public:
  using Adapt = void (*)(Schedule&);

  /// `usual` is the schedule to use when no table applies. A damaged table is skipped, with a
  /// warning on standard error. `adapt`, if given, changes each schedule of the shipped table.
  Selector(std::string_view kernel, std::span<const Variant> variants, Schedule usual,
           Adapt adapt = nullptr);

  /// The schedule that is returned uses the CPU, unless `features.gpu` is set.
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

/// Chooses the schedule for one batch of a kernel, from the features that `estimate()` returns.
/// Choosing takes up to 60 us with cold caches, so it is only done if `work` is at least
/// `min_work` for each thread. A smaller batch gets the schedule `kUsual()`, and no table is
/// read. `kAdapt` is for a kernel whose large batches need more than the shipped table's show.
template <auto kVariants, auto kUsual, Selector::Adapt kAdapt = nullptr>
const Schedule& choose_schedule(std::string_view kernel, std::size_t work, std::size_t min_work,
                                bool gpu, const auto& estimate) {
  static const Schedule usual = kUsual();
  if (work < min_work ||
      work / min_work < static_cast<std::size_t>(tbb::this_task_arena::max_concurrency()))
    return usual;
  static const Selector selector(kernel, kVariants(), usual, kAdapt);
  Features features = estimate();
  features.gpu = gpu;
  return selector.choose(features);
}

}  // namespace weft
