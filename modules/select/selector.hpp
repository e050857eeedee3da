#pragma once

#include <span>
#include <string_view>
#include <vector>

#include <weft/select/predictor.hpp>
#include <weft/strategies/schedule.hpp>

namespace weft {

/// Chooses the schedule of a kernel's plain call, in a few microseconds. It asks the table of the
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

/// The choice for one batch of a kernel. A batch that is not `worth` one gets the usual schedule,
/// and neither are its features worked out nor the tables read.
template <auto kVariants, auto kUsual>
const Schedule& choose_schedule(std::string_view kernel, bool worth, bool gpu,
                                const auto& estimate) {
  static const Schedule usual = kUsual();
  if (!worth) return usual;
  static const Selector selector(kernel, kVariants(), usual);
  Features features = estimate();
  features.gpu = gpu;
  return selector.choose(features);
}

}  // namespace weft
