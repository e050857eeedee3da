#include <weft/cpu/plan.hpp>

#include <algorithm>
#include <limits>

#include <weft/core/error.hpp>
#include <weft/cpu/target.hpp>

namespace weft {

std::vector<ItemIndex> windowed_order(const binning::Windowed& strategy,
                                      std::span<const Shape> shapes, ItemIndex first,
                                      std::uint64_t step_bytes) {
  return strategy.order(shapes, first, step_bytes, vector_bytes() / sizeof(std::uint32_t));
}

Plan::Plan(std::size_t items, std::span<const Shape> shapes, const Schedule& schedule, Costs costs,
           std::size_t workers)
    : shapes_(shapes), schedule_(schedule), step_bytes_(costs.step_bytes) {
  if (items > std::numeric_limits<ItemIndex>::max()) {
    throw Error("a batch holds at most {} items", std::numeric_limits<ItemIndex>::max());
  }
  bins_ = shapes.empty() || windows() != nullptr
              ? binning::one_bin(items)
              : std::visit([&](const auto& strategy) { return bins_of(strategy, shapes); },
                           schedule.binning);
  if (!schedule.variant_from.empty()) cut_bins_by_variant();
  if (workers == 1 || (shapes.empty() && items / 2 < costs.grain)) {
    cuts_ = {{0, 0}, {items, 0}};
  } else {
    if (costs.threaded) set_aside_outsized(costs, workers);
    balance(costs, workers);
  }
}

/// Returns 0 for the schedule's own variant, and n for the nth entry of `variant_from`.
std::size_t Plan::variant_of(ItemIndex item) const {
  const std::uint64_t cost = shape_of(item).cost();
  return std::ranges::count_if(schedule_.variant_from,
                               [&](const auto& rule) { return rule.first <= cost; });
}

void Plan::cut_bins_by_variant() {
  for (const auto& [cost, variant] : schedule_.variant_from) {
    larger_.emplace_back(schedule_).variant = variant;
  }
  std::vector<std::size_t> ends;
  auto begin = bins_.order.begin();
  for (const std::size_t bin_end : bins_.ends) {
    const auto end = bins_.order.begin() + static_cast<std::ptrdiff_t>(bin_end);
    while (begin != end) {
      const std::size_t variant = variant_of(*begin);
      begin = std::stable_partition(begin, end,
                                    [&](ItemIndex item) { return variant_of(item) == variant; });
      ends.push_back(begin - bins_.order.begin());
    }
  }
  bins_.ends = std::move(ends);
}

void Plan::set_aside_outsized(Costs costs, std::size_t workers) {
  std::uint64_t total = 0;
  std::uint64_t largest = 0;
  for (const Shape shape : shapes_) {
    total += shape.cost() + costs.overhead;
    largest = std::max(largest, shape.cost());
  }
  const std::uint64_t min_cost = std::max(total / workers + 1, 2 * costs.grain);
  if (largest < min_cost) return;
  binning::Bins kept;
  for (std::size_t position = 0; const std::size_t end : bins_.ends) {
    for (; position < end; ++position) {
      const ItemIndex item = bins_.order[position];
      (shapes_[item].cost() < min_cost ? kept.order : outsized_).push_back(item);
    }
    kept.ends.push_back(kept.order.size());
  }
  kept.ends.erase(std::unique(kept.ends.begin(), kept.ends.end()), kept.ends.end());
  bins_ = std::move(kept);
}

void Plan::balance(Costs costs, std::size_t workers) {
  const std::vector<ItemIndex>& order = bins_.order;
  std::vector<std::uint64_t> cost_before(order.size() + 1);
  for (std::size_t i = 0; i < order.size(); ++i) {
    cost_before[i + 1] = cost_before[i] + shape_of(order[i]).cost() + costs.overhead;
  }
  const balancing::Problem work{cost_before, workers, std::max<std::uint64_t>(costs.grain, 1)};
  const auto cuts = std::visit([&](const auto& strategy) { return cuts_of(strategy, work); },
                               schedule_.balancing);
  for (const auto [position, cost_within] : cuts) {
    Place place{position, 0};
    if (cost_within > costs.overhead) {
      const Shape shape = shape_of(order[position]);
      const auto step = static_cast<std::uint32_t>((cost_within - costs.overhead) / shape.width);
      if (costs.divisible && step < shape.length) {
        place.step = step;
      } else if (step > shape.length / 2) {
        ++place.position;
      }
    }
    cuts_.push_back(place);
  }
}

std::vector<ItemIndex> Plan::in_windows(ItemList items) const {
  std::vector<Shape> shapes(items.size());
  std::ranges::transform(items, shapes.begin(), [&](ItemIndex item) { return shapes_[item]; });
  std::vector<ItemIndex> order = windowed_order(*windows(), shapes, 0, step_bytes_);
  for (ItemIndex& place : order) place = items[place];
  return order;
}

void Plan::for_each_bin(std::size_t share,
                        const std::function<void(ItemList, const Schedule&)>& visit) const {
  std::size_t begin = cuts_[share].position + (cuts_[share].step > 0 ? 1 : 0);
  const std::size_t end = cuts_[share + 1].position;
  for (auto bin_end = std::ranges::upper_bound(bins_.ends, begin); begin < end; ++bin_end) {
    const ItemList items = ItemList(bins_.order).subspan(begin, std::min(*bin_end, end) - begin);
    begin += items.size();
    const std::size_t variant = variant_of(items.front());
    const Schedule& schedule = variant == 0 ? schedule_ : larger_[variant - 1];
    if (windows() == nullptr) {
      visit(items, schedule);
      continue;
    }
    for (std::size_t at = 0; at < items.size(); at += kWindowedStretch) {
      visit(in_windows(items.subspan(at, std::min(kWindowedStretch, items.size() - at))), schedule);
    }
  }
}

std::vector<Plan::ItemPiece> Plan::pieces(std::size_t share) const {
  const Place from = cuts_[share];
  const Place to = cuts_[share + 1];
  std::vector<ItemPiece> result;
  if (from.position == to.position) {
    if (from.step < to.step) result.push_back({bins_.order[from.position], from.step, to.step});
    return result;
  }
  if (from.step > 0) {
    const ItemIndex item = bins_.order[from.position];
    result.push_back({item, from.step, shapes_[item].length});
  }
  if (to.step > 0) result.push_back({bins_.order[to.position], 0, to.step});
  return result;
}

}  // namespace weft
