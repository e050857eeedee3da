// Runs items in SIMD lanes, under any compaction strategy.
//
//   items --start--> ready --expand--> [ lanes: step ] --compress--> finished --finish--> results
//                    parked <-------------------'
//
// States wait in pools on both sides of the running vector, so `start` and `finish` always work on
// full vectors. The engine drives a program P, which adapts a kernel of either form to it:
//
//   kLanes, Vector                 the lanes' states, with the item that each belongs to
//   for_each_field(vector, visit)  see StatePool
//   blank(item)                    a Vector that is safe to step, though no lane of it is live
//   start(items)                   a Vector of these kLanes items
//   run(vector, live, steps)       steps until some live lanes are done, and returns those
//   finish(vector, live)
//   anticipate(item)               optional
#if defined(WEFT_CPU_LANE_ENGINE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef WEFT_CPU_LANE_ENGINE_INL
#undef WEFT_CPU_LANE_ENGINE_INL
#else
#define WEFT_CPU_LANE_ENGINE_INL
#endif

#include <algorithm>
#include <array>
#include <bit>
#include <variant>

#include <weft/core/write_once.hpp>
#include <weft/cpu/state_pool-inl.hpp>
#include <weft/strategies/schedule.hpp>

HWY_BEFORE_NAMESPACE();
namespace weft::lanes::HWY_NAMESPACE {

/// The items of one run that are not in a lane.
template <class P>
class PendingItems {
 public:
  using Vector = P::Vector;
  static constexpr std::size_t kLanes = P::kLanes;

  /// There must be at least one item.
  HWY_NOINLINE HWY_FLATTEN PendingItems(const P& program, ItemList items, std::size_t prefetch)
      : blank_(program.blank(items.front())),
        program_(program),
        items_(items),
        prefetch_(prefetch),
        ready_(blank_),
        parked_(blank_),
        finished_(blank_) {}

  const Vector& blank() const { return blank_; }
  bool waiting() const { return started_ < items_.size() || ready_.size() + parked_.size() > 0; }

  /// Parked items are resumed once they fill a vector, or when no new item is left.
  HWY_INLINE LaneMask fill(Vector& vector, LaneMask free) {
    if (parked_.size() >= kLanes) return parked_.pop(vector, free);
    if (ready_.size() < kLanes + prefetch_ && started_ < items_.size()) start_more();
    const LaneMask filled = ready_.pop(vector, free);
    return filled == free ? free : filled | parked_.pop(vector, free & ~filled);
  }

  HWY_INLINE void park(Vector& vector, LaneMask lanes) { parked_.push(vector, lanes); }

  HWY_INLINE void retire(Vector& vector, LaneMask lanes) {
    finished_.push(vector, lanes);
    if (finished_.size() >= kBurst) finish_down_to(kLanes - 1);
  }

  HWY_NOINLINE HWY_FLATTEN void finish_down_to(std::size_t left) {
    Vector vector = blank_;
    while (finished_.size() > left) {
      const LaneMask live = finished_.pop(vector, first_lanes(kLanes));
      program_.finish(vector, live);
    }
  }

 private:
  /// Items are started and finished this many at a time, to keep those paths out of the hot loop.
  static constexpr std::size_t kBurst = std::max<std::size_t>(32, 2 * kLanes);
  static constexpr auto kMaxReady = static_cast<std::size_t>(kPrefetch.most) + 2 * kBurst;

  HWY_NOINLINE HWY_FLATTEN void start_more() {
    while (ready_.size() < prefetch_ + kBurst && started_ < items_.size()) {
      const std::size_t count = std::min(kLanes, items_.size() - started_);
      if constexpr (requires { program_.anticipate(ItemIndex{}); }) {
        const std::size_t horizon = std::min(started_ + count + prefetch_, items_.size());
        while (anticipated_ < horizon) program_.anticipate(items_[anticipated_++]);
      }
      std::array<ItemIndex, kLanes> padded;  // a partial vector is padded with its last item
      const ItemIndex* next = &items_[started_];
      if (count < kLanes) {
        std::fill(std::copy_n(next, count, padded.begin()), padded.end(), items_.back());
        next = padded.data();
      }
      Vector vector = program_.start(next);
      ready_.push(vector, first_lanes(count));
      started_ += count;
    }
  }

  Vector blank_;
  const P& program_;
  ItemList items_;
  std::size_t prefetch_;
  std::size_t started_ = 0;
  std::size_t anticipated_ = 0;
  StatePool<P, kMaxReady> ready_;
  StatePool<P, 4 * kLanes> parked_;
  StatePool<P, 4 * kBurst> finished_;
};

/// The running vector, as a LaneSet. It is separate from PendingItems' arrays so that it can stay
/// in registers.
template <class P>
struct RunningLanes {
  static constexpr std::size_t kLanes = P::kLanes;

  const P& program;
  PendingItems<P>& pending;
  P::Vector vector = pending.blank();
  Counters counters{};

  bool waiting() const { return pending.waiting(); }
  LaneMask fill(LaneMask free) { return pending.fill(vector, free); }
  void park(LaneMask lanes) { pending.park(vector, lanes); }

  /// Steps until some item is done, because a compaction strategy has nothing to decide before
  /// then.
  LaneMask step(LaneMask live) {
    std::uint64_t steps = 0;
    const LaneMask done = program.run(vector, live, steps);
    counters.useful_lane_steps += steps * std::popcount(live);
    counters.total_lane_steps += steps * kLanes;
    pending.retire(vector, done);
    return done;
  }
};

/// Compiles a RunningLanes once for all the strategies, and not into each. That takes a third of
/// the time to compile, but the vector is in memory between the calls.
template <class P>
struct CalledLanes : RunningLanes<P> {
  using Inner = RunningLanes<P>;

  HWY_NOINLINE HWY_FLATTEN LaneMask fill(LaneMask free) { return Inner::fill(free); }
  HWY_NOINLINE HWY_FLATTEN void park(LaneMask lanes) { Inner::park(lanes); }
  HWY_NOINLINE HWY_FLATTEN LaneMask step(LaneMask live) { return Inner::step(live); }
};

template <class Set, class P, class Strategy>
HWY_NOINLINE HWY_FLATTEN Counters run_compacted(P program, PendingItems<P>& pending,
                                                Strategy strategy) {
  Set lanes{program, pending};
  strategy(lanes);
  pending.finish_down_to(0);
  return lanes.counters;
}

/// `Set` is RunningLanes<P> or CalledLanes<P>.
template <class Set, class P>
void run_in_lanes(const P& program, ItemList items, const Schedule& schedule, Counters& counters) {
  constexpr double kUsualPrefetch = 32;  // about what a core can have in flight from its L2 cache
  const double prefetch = schedule.value_or(kPrefetch, kUsualPrefetch);
  kPrefetch.check(prefetch);
  if (items.empty()) return;
  PendingItems<P> pending(program, items, static_cast<std::size_t>(prefetch));
  counters +=
      std::visit([&](auto strategy) { return run_compacted<Set>(program, pending, strategy); },
                 schedule.compaction);
}

}  // namespace weft::lanes::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
