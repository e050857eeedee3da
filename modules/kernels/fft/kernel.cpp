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
  Transformer(const Transforms<T>& batch, ItemList items, const Schedule& schedule)
      : batch_(batch),
        plan_options_(batch.plan_options(schedule)),
        lane_length_(schedule.variant == kPerVector ? 0 : schedule.whole_or(kLaneLength, 384)),
        lengths_(items.size()),
        inputs_(items.size() + kFurthestAhead),
        outputs_(inputs_.size()) {
    for (std::size_t i = 0; i < items.size(); ++i) {
      lengths_[i] = batch.length(items[i]);
      inputs_[i] = batch.in.at(items[i]);
      outputs_[i] = batch.out.at(items[i]);
    }
    std::fill_n(inputs_.rbegin(), kFurthestAhead, batch.in.at(0));
    std::fill_n(outputs_.rbegin(), kFurthestAhead, batch.out.at(0));
  }

  Counters run() {
    for (std::size_t begin = 0, end = 0; begin < lengths_.size(); begin = end) {
      const std::uint32_t length = lengths_[begin];
      while (end < lengths_.size() && lengths_[end] == length) ++end;
      if (length == 0) continue;
      const bool in_lanes = length <= lane_length_ && !in_registers<T>(length);
      // A nearly empty vector costs more than transforming each leftover signal on its own.
      const std::size_t few = length < 2 * kWidth ? 0 : kWidth / 4;
      for (; in_lanes && begin + few < end; begin += kWidth) run_in_lanes(length, begin, end);
      if (begin < end) run_split(length, begin, end);
    }
    return counters_;
  }

 private:
  static constexpr std::size_t kWidth = kLanes<T>;
  /// The maximum prefetch distance, in items.
  static constexpr std::size_t kFurthestAhead = 2 * kWidth;

  /// Caches recent plans, because looking one up in the batch's plans takes a lock.
  const Plan<T>& plan_for(std::uint32_t length, bool split) {
    auto& [known, plan] = recent_[(2 * length + split) % recent_.size()];
    if (known != length) {
      plan_options_.length = length;
      plan_options_.split = split;
      plan = &batch_.plans.of(plan_options_);
      known = length;
    }
    return *plan;
  }

  void run_in_lanes(std::uint32_t length, std::size_t begin, std::size_t end) {
    const std::size_t count = std::min(end - begin, kWidth);
    const Plan<T>& plan = plan_for(length, false);
    if (count == kWidth) {
      transform_in_lanes(plan, &inputs_[begin], &outputs_[begin], scratch_);
    } else {  // the first item fills the idle lanes
      std::array<const T*, 2 * kWidth> inputs;
      std::array<T*, 2 * kWidth> outputs;
      std::copy_n(&inputs_[begin], count + kWidth,
                  std::fill_n(inputs.begin(), kWidth - count, inputs_[begin]));
      std::copy_n(&outputs_[begin], count + kWidth,
                  std::fill_n(outputs.begin(), kWidth - count, outputs_[begin]));
      transform_in_lanes(plan, inputs.data(), outputs.data(), scratch_);
    }
    counters_ += {0, count * length, kWidth * length};
  }

  void run_split(std::uint32_t length, std::size_t begin, std::size_t end) {
    const Plan<T>& plan = plan_for(length, true);
    const std::size_t lead = std::min<std::size_t>(1 + 256 / length, kFurthestAhead);
    const auto whole =
        plan.steps.size() == 1 && !plan_options_.real ? in_registers<T>(length) : nullptr;
    for (std::size_t i = begin; i < end; ++i) {
      const T* const input = inputs_[i];
      T* const output = outputs_[i];
      const PrefetchTarget<T> ahead{inputs_[i + lead], outputs_[i + lead]};
      if (whole != nullptr) {
        whole(reinterpret_cast<const Complex<T>*>(input), reinterpret_cast<Complex<T>*>(output),
              ahead);
      } else {
        splitter_.transform(plan, input, output, ahead);
      }
    }
    std::size_t useful = length;
    std::size_t total = length;
    if (plan.columns && !in_registers<T>(length)) {
      const std::size_t height = plan.columns->numbers_in / 2;
      const std::size_t width = plan.rows->numbers_in / 2;
      useful = height * width;
      total = (height * hwy::RoundUpTo(width, kWidth) + width * hwy::RoundUpTo(height, kWidth)) / 2;
    }
    counters_ += {0, (end - begin) * useful, (end - begin) * total};
  }

  const Transforms<T>& batch_;
  PlanOptions plan_options_;
  const std::size_t lane_length_;
  std::vector<std::uint32_t> lengths_;
  std::vector<const T*> inputs_;
  std::vector<T*> outputs_;
  std::array<std::pair<std::uint32_t, const Plan<T>*>, 2 * 61> recent_{};
  Counters counters_;
  Scratch<Packed<T>> scratch_;
  Splitter<T> splitter_;
};

template <class T>
void transform_items(const Transforms<T>& batch, ItemList items, const Schedule& schedule,
                     Counters& counters) {
  if (!items.empty()) counters += Transformer<T>(batch, items, schedule).run();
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
