// The module of a Map, Expand, PerParent or TileStage on a GPU. A firing adds one step to the
// graph's Transaction, and the module waits for it only if a consumer needs to know the number of
// its outputs. Only .cu files include this.
#pragma once

#include <algorithm>
#include <any>
#include <memory>
#include <utility>
#include <variant>
#include <vector>

#include <weft/pipeline/gpu_families.hpp>
#include <weft/pipeline/gpu_launch.hpp>
#include <weft/pipeline/gpu_portable_stage.hpp>

namespace weft::cuda::detail {

inline BlockSchedule block_schedule_of(const Schedule& schedule) {
  const auto* const repack = std::get_if<compaction::Repack>(&schedule.compaction);
  const bool refills = std::holds_alternative<compaction::Refill>(schedule.compaction);
  return {.binned = !std::holds_alternative<binning::None>(schedule.binning),
          .dynamic = !std::holds_alternative<balancing::Static>(schedule.balancing),
          .refill_below = static_cast<float>(repack != nullptr ? repack->below : refills)};
}

/// `OwnLaunch` is the LaunchOf the set of stages that S is in.
template <class S, class OwnLaunch, class In, class... Channels>
class BlockModule final : public PortableStage<S, In, Channels...>,
                          public QueueInlet,
                          private StepModule {
  static_assert(sizeof...(Channels) <= kMaxStepChannels, "a stage on a GPU has at most 8 channels");
  static constexpr bool kTakesFamilies = requires { typename S::PrepareOnCpu; };
  using Origin = DeviceQueue::Origin;

 public:
  BlockModule(const std::any& context, const Schedule& schedule, std::any& stream)
      : BlockModule::PortableStage(context, schedule, stream),
        grid_(OwnLaunch::grid_on(this->stream().gpu(), schedule)) {}

  bool restores_order() const override { return kTakesFamilies; }

  void take_queue(SharedQueue queue) override {
    queues_.push_back(std::move(queue));
    if (wants_fusion()) this->fire_now();
  }

 private:
  Transaction& transaction() { return Transaction::of(this->columns(), this->shared_stream_); }

  std::uint32_t expected_parents() const {
    if constexpr (kTakesFamilies) {
      if (this->loop_round() == 0)
        return static_cast<std::uint32_t>(S::expected_parents(this->context_));
    }
    return 0;
  }

  /// A block of a fused launch cannot tell which of the parents that have no elements are its own.
  bool wants_fusion() const {
    return this->has_fused_input() && may_fuse && expected_parents() == 0;
  }

  bool fires_without_items() const override { return !queues_.empty() || expected_parents() > 0; }

  void fire(Array<In> items) override {
    Firing firing{.module = this, .counted = items.size()};
    if (!items.empty())
      firing.inputs.push_back(queue_of(this->stream(), std::move(items), Origin::array));
    for (SharedQueue& queue : std::exchange(queues_, {})) firing.inputs.push_back(std::move(queue));
    firing.outputs = {(static_cast<void>(sizeof(Channels)), std::make_shared<DeviceQueue>())...};
    const std::vector<SharedQueue> outputs = firing.outputs;
    enqueue(std::move(firing));

    if (transaction().memory().has_host_outputs()) transaction().finish();
    std::size_t channel = 0;
    (pass_on(Channels{}, outputs[channel++]), ...);
  }

  void enqueue(Firing firing) override {
    if (must_join(firing.inputs)) firing.inputs = {joined(firing.inputs)};
    OwnLaunch* launch = nullptr;
    if (wants_fusion() && firing.inputs.size() == 1)
      launch = dynamic_cast<OwnLaunch*>(transaction().open_launch_of(*firing.inputs.front()));
    std::unique_ptr<OwnLaunch> new_launch;
    if (launch == nullptr || !launch->template can_add<S>()) {
      new_launch = std::make_unique<OwnLaunch>(grid_);
      launch = new_launch.get();
    }

    StepSetup setup = transaction().add(std::move(firing), std::move(new_launch), kTakesFamilies);
    setup.expected_parents = expected_parents();
    setup.schedule = block_schedule_of(this->schedule_);
    GpuMemory<typename S::Columns> memory(transaction().memory());
    launch->add(weft::detail::make_stage<S>(this->context_, memory), setup);
  }

  bool must_join(std::span<const SharedQueue> inputs) const {
    const auto may_be_out_of_order = [&](const SharedQueue& queue) {
      return queue->origin == Origin::array || (queue->origin == Origin::launch && !expects_order);
    };
    return inputs.size() > kMaxStepInputs ||
           (kTakesFamilies && std::ranges::any_of(inputs, may_be_out_of_order));
  }

  /// Waits for the inputs, and returns them as one array, in families if the stage takes those.
  SharedQueue joined(std::span<const SharedQueue> inputs) {
    if (!std::ranges::all_of(inputs, &DeviceQueue::is_complete)) transaction().finish();
    Stream& stream = this->stream();
    std::vector<Array<In>> parts;
    for (const SharedQueue& queue : inputs) parts.push_back(items_of<In>(stream, *queue));
    Array<In> items = stream.join(std::move(parts));
    if constexpr (kTakesFamilies) put_in_families(stream, items, this->input_in_order());
    return queue_of(stream, std::move(items),
                    kTakesFamilies ? Origin::sorted_array : Origin::array);
  }

  /// After an early firing a consumer gets an array, so that it can fire early too.
  template <class C>
  void pass_on(C channel, const SharedQueue& queue) {
    auto& outlet = this->outlet_of(channel);
    if (outlet.takes_queues() && !this->fires_early()) return outlet.push(queue);
    transaction().finish();
    if (outlet.leads_to_host()) this->columns().start_return_to_host();
    outlet.push(this->stream(), items_of<typename C::Item>(this->stream(), *queue));
  }

  void count_step(const Counters& counters, double seconds) override {
    this->count_items_on_gpu(counters.items);
    this->count(counters);
    this->count(GpuTraffic{.device_seconds = seconds});
  }

  void throw_fault(StepFault fault) const override {
    if (fault == kTooManyOutputs) weft::detail::throw_too_many_outputs<S>();
    weft::detail::throw_failure<S>();
  }

  const Grid grid_;
  std::vector<SharedQueue> queues_;  ///< those that have arrived since the last firing
};

}  // namespace weft::cuda::detail
