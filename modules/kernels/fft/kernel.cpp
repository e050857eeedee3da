#include <weft/kernels/fft/kernel.hpp>

#include <tuple>

#include <weft/strategies/schedule.hpp>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "weft/kernels/fft/kernel.cpp"
#include <hwy/foreach_target.h>

#include <weft/kernels/fft/split-inl.hpp>

WEFT_KERNEL_BEGIN(weft::fft)
namespace {

template <class T>
class Transformer {
 public:
  Transformer(const Transforms<T>& batch, const Schedule& schedule, Counters& counters)
      : batch_(batch),
        recipe_(batch.recipe(schedule)),
        lane_length_(schedule.variant == kPerVector ? 0 : schedule.whole_or(kLaneLength, 255)),
        counters_(counters) {}

  /// Items of one length. Those that follow are prefetched.
  void run(ItemList equals, std::uint32_t length) {
    recipe_.length = length;
    std::size_t in_lanes = length <= lane_length_ ? equals.size() : 0;
    // A vector for a few stragglers costs more than splitting each.
    if (length >= 2 * kWidth && in_lanes % kWidth <= kWidth / 8) in_lanes -= in_lanes % kWidth;
    if (in_lanes > 0) run_in_lanes(equals.first(in_lanes));
    if (in_lanes < equals.size()) run_split(equals.subspan(in_lanes));
  }

 private:
  static constexpr std::size_t kWidth = kLanes<T>;

  void run_in_lanes(ItemList items) {
    recipe_.split = false;
    const Plan<T>& plan = batch_.plans.of(recipe_);
    for (std::size_t first = 0; first < items.size(); first += kWidth) {
      std::array<const T*, kWidth> inputs;
      std::array<T*, kWidth> outputs;
      for (std::size_t lane = 0; lane < kWidth; ++lane) {
        const ItemIndex item = items[std::min(first + lane, items.size() - 1)];
        inputs[lane] = batch_.in.at(item);
        outputs[lane] = batch_.out.at(item);
      }
      transform_in_lanes(plan, inputs.data(), outputs.data(), scratch_);
    }
    counters_ += {0, items.size() * recipe_.length,
                  hwy::RoundUpTo(items.size(), kWidth) * recipe_.length};
  }

  void run_split(ItemList items) {
    recipe_.split = true;
    const Plan<T>& plan = batch_.plans.of(recipe_);
    for (const ItemIndex item : items) {
      splitter_.transform(plan, batch_.in.at(item), batch_.out.at(item));
    }
    if (!plan.columns) return;
    const std::size_t height = plan.columns->numbers_in / 2;
    const std::size_t width = plan.rows->numbers_in / 2;
    const std::size_t steps =
        height * hwy::RoundUpTo(width, kWidth) + width * hwy::RoundUpTo(height, kWidth);
    counters_ += {0, items.size() * height * width, items.size() * steps / 2};
  }

  const Transforms<T>& batch_;
  Recipe recipe_;
  const std::size_t lane_length_;
  Counters& counters_;
  Scratch<Packed<T>> scratch_;
  Splitter<T> splitter_;
};

template <class T>
void transform_items(const Transforms<T>& batch, ItemList items, const Schedule& schedule,
                     Counters& counters) {
  Transformer<T> transformer(batch, schedule, counters);
  while (!items.empty()) {
    const std::uint32_t length = batch.length(items.front());
    std::size_t equals = 1;
    while (equals < items.size() && batch.length(items[equals]) == length) ++equals;
    if (length > 0) transformer.run(items.first(equals), length);
    items = items.subspan(equals);
  }
}

}  // namespace

auto routines() { return std::tuple(&transform_items<float>, &transform_items<double>); }

WEFT_KERNEL_END

#if HWY_ONCE
namespace weft::fft {
HWY_EXPORT(routines);

template <class T>
void Transforms<T>::run(ItemList items, const Schedule& schedule, Counters& counters) const {
  std::get<sizeof(T) / 8>(HWY_DYNAMIC_DISPATCH(routines)())(*this, items, schedule, counters);
}

template void Transforms<float>::run(ItemList, const Schedule&, Counters&) const;
template void Transforms<double>::run(ItemList, const Schedule&, Counters&) const;

}  // namespace weft::fft
#endif
