#include <weft/kernels/segmented/segmented.hpp>
#include <weft/select/selector.hpp>

namespace weft::segmented {
namespace {

constexpr std::size_t kMinWorkToPredict = 1 << 23;  // values: some milliseconds

std::size_t values_in(std::span<const std::size_t> offsets) {
  return offsets.empty() ? 0 : offsets.back() - offsets.front();
}

}  // namespace

std::vector<Variant> variants() {
  const auto demand = [](double overhead) {
    return [=](Shape shape) { return Demand{overhead + shape.length, 4.0 * shape.length + 16}; };
  };
  return {{kPerLane, without_compaction(), {}, demand(100)},
          {kPerVector, without_compaction(), {}, demand(180)}};
}

Schedule default_schedule() {
  return {.variant = std::string(kPerLane),
          .binning = binning::None{},
          .balancing = balancing::MergePath{},
          .compaction = compaction::None{}};
}

const Schedule& schedule_for_reduce(std::span<const std::size_t> offsets, bool gpu) {
  return choose_schedule<variants, default_schedule>("reduce", values_in(offsets),
                                                     kMinWorkToPredict, gpu,
                                                     [&] { return Features::estimate(offsets); });
}

const Schedule& schedule_for_scan(std::span<const std::size_t> offsets, bool gpu) {
  return choose_schedule<variants, default_schedule>("scan", values_in(offsets), kMinWorkToPredict,
                                                     gpu,
                                                     [&] { return Features::estimate(offsets); });
}

}  // namespace weft::segmented
