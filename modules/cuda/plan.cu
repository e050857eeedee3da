#include <weft/cuda/plan.hpp>

#include <variant>

#include <weft/cuda/algorithms.hpp>

namespace weft::cuda {
namespace {

WEFT_DEVICE ItemIndex item_at(Plan::ItemsToPlan batch, std::size_t position) {
  return batch.items == nullptr ? ItemIndex(position) : batch.items[position];
}

template <class Strategy>
KeyedItems bin_by_sort(Stream& stream, Plan::ItemsToPlan batch, Strategy strategy) {
  const auto item = [=] __device__(std::size_t i) { return item_at(batch, i); };
  const auto falling = [=] __device__(std::size_t i) {
    return ~strategy.key(batch.shapes[item_at(batch, i)]);
  };
  return sorted(stream, {tabulate<std::uint64_t>(stream, batch.size, falling),
                         tabulate<ItemIndex>(stream, batch.size, item)});
}

template <class Strategy>
KeyedItems bin_by_histogram(Stream& stream, Plan::ItemsToPlan batch, Strategy strategy) {
  const std::uint64_t bins = strategy.keys();
  // The key is clamped, because the host's and the GPU's logarithms may round differently.
  const auto falling = [=] __device__(std::size_t i) {
    return bins - std::min(strategy.key(batch.shapes[item_at(batch, i)]) + 1, bins);
  };
  const Histogram counted = histogram(stream, batch.size, bins, falling);
  const ItemIndex* const order = counted.order.data();
  const auto key = [=] __device__(std::size_t i) { return falling(order[i]); };
  const auto item = [=] __device__(std::size_t i) { return item_at(batch, order[i]); };
  return {tabulate<std::uint64_t>(stream, batch.size, key),
          tabulate<ItemIndex>(stream, batch.size, item)};
}

template <class Strategy>
KeyedItems bin(Stream& stream, Plan::ItemsToPlan batch, Strategy strategy) {
  if constexpr (requires { strategy.keys(); }) {
    constexpr std::uint64_t kMaxCounters = 1 << 16;
    if (strategy.keys() <= kMaxCounters) return bin_by_histogram(stream, batch, strategy);
  }
  if constexpr (binning::Keyed<Strategy>) {
    KeyedItems bins = bin_by_sort(stream, batch, strategy);
    if (!Strategy::kBinPerKey) bins.keys = {};
    return bins;
  }
  return {};
}

/// Returns the boundaries of the shares. A cut that falls inside an item moves to its nearer end.
template <class Strategy>
Array<std::uint32_t> balance(Stream& stream, Plan::ItemsToPlan batch, Strategy strategy,
                             Plan::Crews crews) {
  const Array<std::uint64_t> costs = starts_of(stream, batch.size, [=] __device__(std::size_t i) {
    return batch.shapes == nullptr ? 1 : batch.shapes[item_at(batch, i)].cost();
  });
  const balancing::Problem work{costs.view(), crews.count, crews.grain};
  const std::size_t shares = strategy.max_shares(crews.count);
  return tabulate<std::uint32_t>(stream, shares + 1, [=] __device__(std::size_t share) {
    auto [position, within] = balancing::cut_before(share, strategy, work);
    if (position == batch.size) return std::uint32_t(position);
    if (2 * within > work.cost_before[position + 1] - work.cost_before[position]) ++position;
    return std::uint32_t(position / crews.together * crews.together);
  });
}

}  // namespace

Plan::Plan(Stream& stream, ItemsToPlan batch, const Schedule& schedule, Crews crews)
    : stream_(stream), batch_(batch), progress_(stream.zeros<Progress>(1)) {
  expect_indexable(batch.size);
  if (batch.shapes != nullptr) {
    bins_ =
        std::visit([&](auto strategy) { return bin(stream, batch, strategy); }, schedule.binning);
    if (!bins_.items.empty()) batch_.items = bins_.items.data();
  }
  crews.grain = std::max<std::uint64_t>(schedule.grain.value_or(crews.grain), 1);
  cuts_ = std::visit([&](auto strategy) { return balance(stream, batch_, strategy, crews); },
                     schedule.balancing);
}

Work Plan::work() const {
  return {batch_.items, bins_.keys.data(), cuts_.view(), progress_.data()};
}

Counters Plan::counters() const {
  const Progress progress = stream_.fetch(progress_.data());
  return {batch_.size, progress.useful_lane_steps, progress.total_lane_steps};
}

}  // namespace weft::cuda
