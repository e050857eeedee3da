// Stages of every shape, for the checks of stage_checks.hpp.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include <weft/pipeline/stage_shapes.hpp>

namespace weft::testing::stages {

struct Item {
  std::uint32_t parent;
  std::uint32_t ordinal;
  std::uint32_t value;

  bool operator==(const Item&) const = default;
};

struct Tables {
  std::vector<std::uint32_t> weights;  ///< an input, for each parent
  std::vector<std::uint32_t> totals;   ///< an output, for each parent
};

/// Drops the multiples of 5, and parts the other values into even and odd.
struct Sieve : Map<Item, Channel<Item, "even">, Channel<Item, "odd">> {
  constexpr void operator()(const Item& item, auto& even, auto& odd) const {
    if (item.value % 5 != 0) item.value % 2 == 0 ? even(item) : odd(item);
  }
};

/// Adds each value to its parent's total. No two items of a batch may have the same parent.
struct Tally : Map<Item, Channel<Item>> {
  using Context = Tables;

  std::span<std::uint32_t> totals;

  Tally(Tables& tables, auto& memory) : totals(memory.update(std::span(tables.totals))) {}

  constexpr void operator()(const Item& item, auto& emit) const {
    emit(Item{item.parent, item.ordinal, totals[item.parent] += item.value});
  }
};

/// Emits the numbers below each value.
struct CountUp : Expand<Item, Channel<Item>> {
  constexpr void operator()(const Item& item, auto& emit) const {
    for (std::uint32_t i = 0; i < item.value; ++i) emit(Item{item.parent, item.ordinal, i});
  }
};

struct NumbersBelow {
  Item item;

  constexpr std::size_t size() const { return item.value; }
  constexpr Item operator[](std::size_t i) const {
    return {item.parent, item.ordinal, static_cast<std::uint32_t>(i)};
  }
};

/// The same as CountUp, as a range.
struct CountUpAsRange : Expand<Item, Channel<Item>> {
  constexpr NumbersBelow operator()(const Item& item) const { return {item}; }
};

/// The same as CountUp, for the odd values only.
struct CountUpOdd : ArrayStage<Item, Item> {
  template <class Executor>
  static void fire(std::span<const Item> items, NoContext& /*context*/, Executor& executor) {
    const std::span<const ItemIndex> odd = executor.select(
        items.size(), [=] WEFT_PORTABLE(std::size_t i) { return items[i].value % 2 == 1; });
    const std::span<Item> copies = executor.template allocate<Item>(odd.size());
    executor.for_each(odd.size(), [=] WEFT_PORTABLE(std::size_t i) { copies[i] = items[odd[i]]; });
    executor.emit_ranges(copies.size(),
                         [=] WEFT_PORTABLE(std::size_t i) { return NumbersBelow{copies[i]}; });
  }
};

/// Emits the weighted running sums of a family, the last first, and adds that to the total.
struct RunningSums : PerParent<Item, Channel<Item>> {
  using Context = Tables;
  using Scratch = std::uint32_t;

  std::span<const std::uint32_t> weights;
  std::span<std::uint32_t> totals;

  RunningSums(Tables& tables, auto& memory)
      : weights(memory.read(std::span<const std::uint32_t>(tables.weights))),
        totals(memory.update(std::span(tables.totals))) {}

  constexpr Needs needs(std::span<const Item> family) const {
    return {.outputs = family.size(), .scratch = family.size()};
  }

  constexpr void operator()(std::span<Item> family, std::span<Scratch> sums, auto& emit) const {
    const std::uint32_t parent = family[0].parent;
    std::uint32_t sum = 0;
    for (std::size_t i = 0; i < family.size(); ++i) {
      sums[i] = sum += family[i].value * weights[parent];
    }
    totals[parent] += sum;
    for (std::size_t i = family.size(); i-- > 0;) {
      if (sums[i] % 3 != 0) emit(Item{parent, family[i].ordinal, sums[i]});
    }
  }
};

/// Fails at the value 1, emits too much at the value 2, and has the host double other values.
struct Faulty : Map<Item, Channel<Item>> {
  static constexpr std::string_view kFailure = "the value 1 is not allowed";

  constexpr bool operator()(const Item& item, auto& emit) const {
    emit(item);
    if (item.value == 2) emit(item);
    return item.value != 1;
  }

  static Item complete_on_host(Item item, const NoContext& /*context*/) {
    item.value *= 2;
    return item;
  }
};

/// tests/cuda/stages.cu defines this.
void add_gpu_stages(Registry& registry);

}  // namespace weft::testing::stages
