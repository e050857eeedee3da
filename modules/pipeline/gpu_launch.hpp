// The kernel that a set of stages shares. Only .cu files include this.
#pragma once

#include <algorithm>
#include <cstring>
#include <type_traits>

#include <weft/pipeline/gpu_block.hpp>
#include <weft/pipeline/gpu_transaction.hpp>

namespace weft::cuda::detail {

/// A step of stage S, or none. All its bytes are set, even if there is none.
template <class S>
struct OptionalStep {
  OptionalStep() { std::memset(static_cast<void*>(this), 0, sizeof *this); }

  bool is_set;
  StepSetup setup;
  union {
    S stage;
  };
};

template <class... S>
struct Steps : OptionalStep<S>... {};

/// Each block runs the steps that are set, in the order of the stages. The launch bounds let a
/// multiprocessor hold at least 16 warps.
template <class... S>
__global__ void __launch_bounds__(kMaxThreads, 2)
    run_steps(const __grid_constant__ LaunchSetup launch,
              const __grid_constant__ Steps<S...> steps) {
  // If an earlier block has failed, no block of this launch adds to the count. So all threads
  // agree.
  const volatile unsigned long long& blocks_done = launch.totals->blocks_done;
  if (blocks_done < launch.earlier_blocks) return;
  const std::uint64_t deadline =
      launch.max_nanoseconds == 0 ? 0 : nanoseconds() + launch.max_nanoseconds;
  const auto run_if_set = [&](const auto& step) {
    if (step.is_set) run_step(step.stage, step.setup, launch, deadline);
  };
  (run_if_set(static_cast<const OptionalStep<S>&>(steps)), ...);
  if (threadIdx.x == 0) atomicAdd(&launch.totals->blocks_done, 1ULL);
}

template <class... S>
class LaunchOf final : public Launch {
 public:
  /// As many blocks as the GPU runs at once. The host does not know how many items they will get.
  static Grid grid_on(const Gpu& gpu, const Schedule& schedule) {
    const unsigned threads = warps_in_block(schedule) * kWarpLanes;
    return full_grid(gpu, run_steps<S...>, threads, BlockArrays::kSharedBytes);
  }

  explicit LaunchOf(Grid grid) : grid_(grid) {}

  /// Whether a step of this stage would run after all those that the launch has.
  template <class Stage>
  bool can_add() const {
    return position_of<Stage>() >= next_position_;
  }

  template <class Stage>
  void add(const Stage& stage, const StepSetup& setup) {
    OptionalStep<Stage>& step = steps_;
    step.is_set = true;
    step.setup = setup;
    std::construct_at(&step.stage, stage);
    next_position_ = position_of<Stage>() + 1;
    if (first_ == nullptr) first_ = &step.setup;
    // A block can have whole families only if the launch's first step gives it whole families.
    first_->whole_families |= setup.whole_families;
  }

  unsigned blocks() const override { return grid_.blocks; }

  void start(Stream& stream, const LaunchSetup& setup) override {
    launch(stream, run_steps<S...>, grid_, setup, steps_);
  }

 private:
  template <class Stage>
  static std::size_t position_of() {
    const std::array matches{std::is_same_v<Stage, S>...};
    return std::ranges::find(matches, true) - matches.begin();
  }

  Grid grid_;
  Steps<S...> steps_;
  StepSetup* first_ = nullptr;
  std::size_t next_position_ = 0;
};

}  // namespace weft::cuda::detail
