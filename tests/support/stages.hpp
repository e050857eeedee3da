// Stages of every shape, for the checks of stage_checks.hpp.
#pragma once

#include <algorithm>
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
    const std::span<const ItemIndex> odd = executor.arrays.select(
        items.size(), [=] WEFT_PORTABLE(std::size_t i) { return items[i].value % 2 == 1; });
    const std::span<Item> copies = executor.arrays.template tabulate<Item>(
        odd.size(), [=] WEFT_PORTABLE(std::size_t i) { return items[odd[i]]; });
    executor.emit_ranges(copies.size(),
                         [=] WEFT_PORTABLE(std::size_t i) { return NumbersBelow{copies[i]}; });
  }
};

/// Replaces each value with the number of elements in its family.
struct CountSiblings : ArrayStage<Item, Item> {
  static constexpr bool kWholeFamilies = true;

  static void fire(std::span<const Item> items, NoContext& /*context*/, auto& executor) {
    const auto all = executor.to_host(items);
    std::vector<Item> counted(all.begin(), all.end());
    for (Item& item : counted)
      item.value = static_cast<std::uint32_t>(std::ranges::count(all, item.parent, &Item::parent));
    executor.emit_from_host(counted);
  }
};

/// Emits the weighted running sums of a family, the last first, and adds that to the total.
struct RunningSums : PerParent<Item, Channel<Item>> {
  using Context = Tables;

  std::span<const std::uint32_t> weights;
  std::span<std::uint32_t> totals;

  RunningSums(Tables& tables, auto& memory)
      : weights(memory.read(std::span<const std::uint32_t>(tables.weights))),
        totals(memory.update(std::span(tables.totals))) {}

  WEFT_PORTABLE void operator()(FamilyOf<Item> all, ScratchSpace& scratch, auto& emit) const {
    const auto [parent, family] = all;
    ScratchVector<std::uint32_t> sums(scratch);
    std::uint32_t sum = 0;
    for (const Item& item : family) sums.push_back(sum += item.value * weights[parent]);
    totals[parent] += sum;
    for (std::size_t i = family.size(); i-- > 0;) {
      if (sums[i] % 3 != 0) emit(Item{parent, family[i].ordinal, sums[i]});
    }
  }
};

/// Fails at the value 1, and emits too much at the value 2.
struct Faulty : Map<Item, Channel<Item>> {
  static constexpr std::string_view kFailure = "the value 1 is not allowed";

  constexpr bool operator()(const Item& item, auto& emit) const {
    emit(item);
    if (item.value == 2) emit(item);
    return item.value != 1;
  }
};

struct Visits : Column<std::uint32_t, "visits"> {};
struct Lists : Arena<std::uint32_t, "lists"> {};

/// Counts a visit to each parent, and passes its elements on. Parents below kParents are visited
/// even if they have no elements.
struct Visit : PerParent<Item, Channel<Item>> {
  using Columns = Uses<Writes<Visits>>;
  static constexpr std::size_t kParents = 100;

  std::span<std::uint32_t> visits;

  Visit(const NoContext& /*context*/, auto& memory) : visits(memory.column(Visits{})) {}
  static std::size_t expected_parents(const NoContext& /*context*/) { return kParents; }

  /// It overwrites its family and asks for much scratch memory only after it has written. A launch
  /// that is repeated must not see what the first attempt wrote.
  WEFT_PORTABLE void operator()(FamilyOf<Item> family, ScratchSpace& scratch, auto& emit) const {
    ++visits[family.parent];
    for (Item& item : family.elements) ++item.value;
    const std::span ones = scratch.filled<std::uint32_t>(1000 + 100 * family.elements.size(), 1);
    for (const Item& item : family.elements)
      emit(Item{item.parent, item.ordinal, item.value - ones.back()});
  }
};

/// Stores a list of kLength copies of the value in an arena, and replaces the value with the list's
/// index.
struct StoreList : Map<Item, Channel<Item>> {
  using Columns = Uses<Writes<Lists>>;
  static constexpr std::size_t kLength = 10;

  ArenaView<std::uint32_t> lists;

  StoreList(const NoContext& /*context*/, auto& memory) : lists(memory.column(Lists{})) {}

  WEFT_PORTABLE void operator()(const Item& item, auto& emit) const {
    const std::size_t first = lists.append(kLength);
    for (std::uint32_t& value : lists.at(first, kLength)) value = item.value;
    emit(Item{item.parent, item.ordinal, static_cast<std::uint32_t>(first)});
  }
};

/// Replaces a list's index with the sum of the list and of the visits to the item's parent.
struct SumList : Map<Item, Channel<Item>> {
  using Columns = Uses<Reads<Lists>, Reads<Visits>>;

  ArenaView<const std::uint32_t> lists;
  std::span<const std::uint32_t> visits;

  SumList(const NoContext& /*context*/, auto& memory)
      : lists(memory.column(Lists{})), visits(memory.column(Visits{})) {}

  WEFT_PORTABLE void operator()(const Item& item, auto& emit) const {
    std::uint32_t sum = visits[item.parent];
    for (const std::uint32_t value : lists.at(item.value, StoreList::kLength)) sum += value;
    emit(Item{item.parent, item.ordinal, sum});
  }
};

/// Makes `number % 40` elements of parent `number`.
struct Spread : Expand<std::uint32_t, Channel<Item>> {
  constexpr void operator()(std::uint32_t number, auto& emit) const {
    for (std::uint32_t i = 0; i < number % 40; ++i) emit(Item{number, i, number + i * i});
  }
};

/// Drops the multiples of 3.
struct DropThirds : TileStage<Item, Item> {
  template <class Executor>
  WEFT_PORTABLE void fire(std::span<const Item> items, Executor& executor) const {
    const std::span kept = executor.arrays.select(
        items.size(), [&](std::size_t i) { return items[i].value % 3 != 0; });
    const std::size_t half = kept.size() / 2;
    executor.emit_each(half, [&](std::size_t i) { return items[kept[i]]; });
    executor.emit_each(kept.size() - half, [&](std::size_t i) { return items[kept[half + i]]; });
  }
};

/// Emits a hash of a family's values that depends on their order, and the family's size.
struct Digest : PerParent<Item, Channel<Item>> {
  constexpr void operator()(FamilyOf<Item> family, ScratchSpace& /*scratch*/, auto& emit) const {
    std::uint32_t hash = 0;
    for (const Item& item : family.elements) hash = hash * 31 + item.value;
    emit(Item{family.parent, static_cast<std::uint32_t>(family.elements.size()), hash});
  }
};

/// tests/cuda/stages.cu defines this.
void add_gpu_stages(Registry& registry);

}  // namespace weft::testing::stages
