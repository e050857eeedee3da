// Modules made of the user's functions:
//
//   each<Order>().filter(is_paid).flat_map<Line>(lines_of).map(price_of).reduce(0L, std::plus{})
//
// Every step hands its items straight to the next, so a chain compiles into one loop with no array
// between its steps. A chain of one step is a module too, for a design to link as it likes.
#pragma once

#include <functional>
#include <memory>
#include <span>
#include <type_traits>
#include <utility>

#include <weft/pipeline/oracle.hpp>
#include <weft/pipeline/stage.hpp>

namespace weft {
namespace detail {

/// Returns the registry entry of the module type M, which is constructed from `chain`.
template <class M, class Out, class Source, class Agree>
KernelEntry chain_entry(const Source& chain, Agree agree) {
  return {.input_type = type_name(typeid(typename M::Input)),
          .channels = M::channels(),
          .make = [chain](const std::any&, const Schedule&) { return std::make_unique<M>(chain); },
          .oracle = std::make_shared<Oracle>(Oracle{.recorders = {recorder_of<Out>(agree)}})};
}

}  // namespace detail

/// A chain that ends in `reduce`: it gives one value for each batch.
template <class Steps, class Total, class Add>
class Reduction {
 public:
  using Input = typename Steps::Input;

  Reduction(Steps steps, Total initial, Add add)
      : steps_(std::move(steps)), initial_(std::move(initial)), add_(std::move(add)) {}

  Total run(std::span<const Input> items) const { return fold(initial_, items); }

  /// `agree(got, expected)` is how a Testbed compares outputs.
  template <class Agree = std::equal_to<>>
  KernelEntry entry(Agree agree = {}) const {
    return detail::chain_entry<AsModule, Total>(*this, agree);
  }

 private:
  struct AsModule final : Stage<Input, Channel<Total>> {
    explicit AsModule(const Reduction& whole) : reduction(whole), total(whole.initial_) {}

    void fire(std::span<Input> items) override {
      total = reduction.fold(std::move(total), items);
      has_items = true;
    }

    // In a loop, a value for each round without items would keep the loop from ever ending.
    void end_batch() override {
      if (std::exchange(has_items, false) || this->loop_round() == 0)
        this->emit(std::exchange(total, reduction.initial_));
    }

    Reduction reduction;
    Total total;
    bool has_items = false;
  };

  Total fold(Total total, std::span<const Input> items) const {
    steps_.run(items, [&](const auto& item) { total = add_(std::move(total), item); });
    return total;
  }

  Steps steps_;
  Total initial_;
  Add add_;
};

/// A sequence of map, filter and flat_map steps from `In` to `Out`; start one with `each`. `Steps`
/// is called with an `In` and a callback, to which it passes any number of `Out`.
template <class In, class Out, class Steps>
class Chain {
 public:
  using Input = In;

  explicit Chain(Steps steps) : steps_(std::move(steps)) {}

  /// Replaces each item by `function(item)`.
  template <class Function>
  auto map(Function function) const {
    return flat_map<std::remove_cvref_t<std::invoke_result_t<const Function&, const Out&>>>(
        [function](const Out& item, const auto& emit) { emit(std::invoke(function, item)); });
  }

  /// Keeps the items for which `keep(item)` is true.
  template <class Predicate>
  auto filter(Predicate keep) const {
    return flat_map<Out>([keep](const Out& item, const auto& emit) {
      if (std::invoke(keep, item)) emit(item);
    });
  }

  /// Replaces each item by all that `function(item, emit)` passes to `emit`.
  template <class Next, class Function>
  auto flat_map(Function function) const {
    auto longer = [steps = steps_, function](const In& input, const auto& emit) {
      steps(input, [&](const Out& item) { function(item, [&](const Next& next) { emit(next); }); });
    };
    return Chain<In, Next, decltype(longer)>(std::move(longer));
  }

  /// Folds a batch in order, from `initial`, by `total = add(total, item)`.
  template <class Total, class Add>
  auto reduce(Total initial, Add add) const {
    return Reduction<Chain, Total, Add>(*this, std::move(initial), std::move(add));
  }

  /// Calls `emit` with each output, in order.
  template <class Emit>
  void run(std::span<const In> items, const Emit& emit) const {
    for (const In& item : items) steps_(item, emit);
  }

  /// `agree(got, expected)` is how a Testbed compares outputs.
  template <class Agree = std::equal_to<>>
  KernelEntry entry(Agree agree = {}) const {
    return detail::chain_entry<AsModule, Out>(*this, agree);
  }

 private:
  struct AsModule final : Stage<In, Channel<Out>> {
    explicit AsModule(const Chain& whole) : chain(whole) {}
    void fire(std::span<In> items) override {
      chain.run(items, [this](const Out& item) { this->emit(item); });
    }

    Chain chain;
  };

  Steps steps_;
};

/// The start of a chain over items of this type.
template <class In>
auto each() {
  const auto pass_on = [](const In& item, const auto& emit) { emit(item); };
  return Chain<In, In, std::remove_const_t<decltype(pass_on)>>(pass_on);
}

}  // namespace weft
