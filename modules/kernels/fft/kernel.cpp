// Chooses how to transform each signal: with others of its length, one in each lane, or on its own.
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
  /// There must be at least one item.
  Transformer(const Transforms<T>& batch, ItemList items, const Schedule& schedule, bool on_threads)
      : batch_(batch),
        items_(items),
        plan_options_(batch.plan_options(schedule)),
        lane_length_(
            schedule.variant == kPerVector || on_threads ? 0 : schedule.whole_or(kLaneLength, 384)),
        is_scattered_(!std::holds_alternative<binning::None>(schedule.binning) &&
                      !std::holds_alternative<binning::Windowed>(schedule.binning)),
        lookahead_(batch),
        splitter_(on_threads) {}

  Counters run() {
    Group group;
    while (next_ < items_.size()) {
      take_group(group);
      if (group.length == 0) continue;
      Method& method = method_for(group.length);
      group.count >= method.min_lanes ? run_in_lanes(method, group) : run_split(method, group);
    }
    return counters_;
  }

 private:
  static constexpr std::size_t kWidth = kLanes<T>;
  /// Inputs of up to this size are probably in the L3 cache, where a burst of prefetches gains
  /// nothing.
  static constexpr std::size_t kCachedBytes = 4 << 20;

  /// Consecutive items of the list that have one length, at most one for each lane.
  struct Group {
    std::uint32_t length;
    std::size_t count;
    LaneItems<const T> inputs;
    LaneItems<T> outputs;

    Upcoming at(std::size_t lane) const { return Upcoming::at(inputs[lane], outputs[lane]); }
  };

  /// How to transform signals of one length. A plan is null until it is first needed.
  struct Method {
    std::uint32_t length;
    std::uint32_t min_lanes;  ///< fewer signals than this are not worth a vector
    const Plan<T>* in_lanes;
    const Step<T>* steps;  ///< of `in_lanes`, so that prefetching them needs no load from that
    const Complex<T>* constants;
    const Plan<T>* split;
    RegisterTransform<T> whole;  ///< set with `split`, if that plan is only this function
  };

  /// Recent methods are cached, because looking a plan up in the batch's plans takes a lock.
  Method& method_for(std::uint32_t length) {
    Method& method = recent_[length % recent_.size()];
    if (method.length == length) return method;
    const bool suits_lanes = length <= lane_length_ && !in_registers<T>(length);
    // A nearly empty vector costs more than transforming each leftover signal on its own.
    const std::uint32_t min_lanes = length < 2 * kWidth ? 1 : kWidth / 4 + 1;
    return method = {length, suits_lanes ? min_lanes : ~0U};
  }

  HWY_NOINLINE const Plan<T>* plan_for(std::uint32_t length, bool split) {
    plan_options_.length = length;
    plan_options_.split = split;
    return &batch_.plans.of(plan_options_);
  }

  HWY_INLINE void take_group(Group& group) {
    constexpr std::size_t kLead = 2 * kWidth;  // items, to the one whose offsets are prefetched
    const Transforms<T> batch = batch_;        // a copy, which no store can alias
    const ItemList items = items_.subspan(next_);
    const std::uint32_t length = batch.length(items.front());
    const auto take = [&](std::size_t lane) WEFT_LAMBDA {
      if (batch.length(items[lane]) != length) return false;
      group.inputs[lane] = batch.in.at(items[lane]);
      group.outputs[lane] = batch.out.at(items[lane]);
      return true;
    };
    std::size_t count = 0;
    if (items.size() < kLead + kWidth) {
      while (count < std::min(items.size(), kWidth) && take(count)) ++count;
    } else {
      WEFT_UNROLL
      for (; count < kWidth; ++count) {
        if (!take(count)) break;
        prefetch(&batch.in.offsets[items[count + kLead]]);
        prefetch(&batch.out.offsets[items[count + kLead]]);
      }
    }
    group.length = length;
    group.count = count;
    next_ += count;
    prefetch_plan(batch.length(items[std::min(count, items.size() - 1)]));
  }

  /// The signals that have passed since a plan was last used have pushed it out of the L2 cache.
  HWY_INLINE void prefetch_plan(std::uint32_t length) const {
    const Method& method = recent_[length % recent_.size()];
    if (method.in_lanes == nullptr) return;
    prefetch_lines(method.in_lanes, 128);
    prefetch_lines(method.steps, 128);
    prefetch_lines(method.constants, 256);
  }

  /// Returns the item at this position in the list, or else the last item.
  Upcoming item_at(std::size_t position) const {
    const ItemIndex item = items_[std::min(position, items_.size() - 1)];
    return Upcoming::at(batch_.in.at(item), batch_.out.at(item));
  }

  void run_in_lanes(Method& method, Group& group) {
    if (method.in_lanes == nullptr) {
      method.in_lanes = plan_for(method.length, false);
      method.steps = method.in_lanes->steps.data();
      method.constants = method.in_lanes->constants.data();
    }
    const Plan<T>& plan = *method.in_lanes;
    for (std::size_t lane = group.count; lane < kWidth; ++lane) {  // the last item fills idle lanes
      group.inputs[lane] = group.inputs[lane - 1];
      group.outputs[lane] = group.outputs[lane - 1];
    }
    Upcoming upcoming = group.at(kWidth - 1);
    if (!is_scattered_) {
      upcoming = lookahead_.take(upcoming, plan, group.count);
    } else if (batch_.in.numbers.size_bytes() > kCachedBytes) {
      for (std::size_t lane = 0; lane < kWidth; ++lane) {
        item_at(next_ + lane).prefetch(plan.numbers_in * sizeof(T));
      }
    }
    transform_in_lanes(plan, group.inputs, group.outputs, scratch_, upcoming);
    counters_ += {0, group.count * group.length, kWidth * group.length};
  }

  void run_split(Method& method, const Group& group) {
    const std::uint32_t length = group.length;
    if (method.split == nullptr) {
      method.split = plan_for(length, true);
      if (method.split->steps.size() == 1 && !plan_options_.real) {
        method.whole = in_registers<T>(length);
      }
    }
    const Plan<T>& plan = *method.split;
    const RegisterTransform<T> whole = method.whole;
    for (std::size_t i = 0; i < group.count; ++i) {
      const Upcoming upcoming = is_scattered_ ? item_at(next_ - group.count + i + 1 + 256 / length)
                                              : lookahead_.take(group.at(i), plan, 1);
      if (whole != nullptr) {
        whole(reinterpret_cast<const Complex<T>*>(group.inputs[i]),
              reinterpret_cast<Complex<T>*>(group.outputs[i]), upcoming);
      } else {
        splitter_.transform(plan, group.inputs[i], group.outputs[i], upcoming);
      }
    }
    std::size_t useful = length;
    std::size_t total = length;
    if (whole == nullptr && plan.columns && !in_registers<T>(length)) {
      const std::size_t height = plan.columns->numbers_in / 2;
      const std::size_t width = plan.rows->numbers_in / 2;
      useful = height * width;
      total = (height * hwy::RoundUpTo(width, kWidth) + width * hwy::RoundUpTo(height, kWidth)) / 2;
    }
    counters_ += {0, group.count * useful, group.count * total};
  }

  const Transforms<T>& batch_;
  const ItemList items_;
  std::size_t next_ = 0;  ///< the position in `items_` of the first that is in no group yet
  PlanOptions plan_options_;
  const std::size_t lane_length_;
  const bool is_scattered_;  ///< whether binning may have put the items in any order
  Lookahead<T> lookahead_;
  std::array<Method, 131> recent_{};  ///< of a prime size, so that powers of two do not collide
  Counters counters_;
  Scratch<Packed<T>> scratch_;
  Splitter<T> splitter_;
};

template <class T>
Counters transform_items(const Transforms<T>& batch, ItemList items, const Schedule& schedule,
                         bool on_threads) {
  return items.empty() ? Counters{} : Transformer<T>(batch, items, schedule, on_threads).run();
}

}  // namespace

auto routines() { return std::tuple(&transform_items<float>, &transform_items<double>); }

WEFT_KERNEL_END

#if HWY_ONCE
namespace weft::fft {
namespace {

HWY_EXPORT(routines);

template <class T>
auto routine_for() {
  return std::get<sizeof(T) / 8>(HWY_DYNAMIC_DISPATCH(routines)());
}

}  // namespace

template <class T>
void Transforms<T>::run(ItemList items, const Schedule& schedule, Counters& counters) const {
  counters += routine_for<T>()(*this, items, schedule, false);
}

template <class T>
void Transforms<T>::run_on_threads(ItemIndex item, const Schedule& schedule,
                                   Counters& counters) const {
  counters += routine_for<T>()(*this, {&item, 1}, schedule, true);
}

template void Transforms<float>::run(ItemList, const Schedule&, Counters&) const;
template void Transforms<double>::run(ItemList, const Schedule&, Counters&) const;
template void Transforms<float>::run_on_threads(ItemIndex, const Schedule&, Counters&) const;
template void Transforms<double>::run_on_threads(ItemIndex, const Schedule&, Counters&) const;

}  // namespace weft::fft
#endif
