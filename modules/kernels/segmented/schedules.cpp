#include <weft/kernels/segmented/segmented.hpp>
#include <weft/select/selector.hpp>

namespace weft::segmented {
namespace {

bool is_worth_a_choice(std::span<const std::size_t> offsets) {
  constexpr std::size_t kValues = 1 << 23;  // half a millisecond or more
  constexpr std::size_t kValuesForASegment = 32;
  return !offsets.empty() &&
         offsets.back() - offsets.front() + kValuesForASegment * offsets.size() >= kValues;
}

}  // namespace

const Schedule& schedule_for_reduce(std::span<const std::size_t> offsets, bool gpu) {
  return choose_schedule<variants, default_schedule>("reduce", is_worth_a_choice(offsets), gpu,
                                                     [&] { return Features::estimate(offsets); });
}

const Schedule& schedule_for_scan(std::span<const std::size_t> offsets, bool gpu) {
  return choose_schedule<variants, default_schedule>("scan", is_worth_a_choice(offsets), gpu,
                                                     [&] { return Features::estimate(offsets); });
}

}  // namespace weft::segmented
