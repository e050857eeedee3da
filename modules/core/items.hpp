// The data of a kernel that computes one output for each input. A write-once kernel (see
// write_once.hpp) that derives from Items can be a module of a graph: see
// pipeline/kernel_module.hpp.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <type_traits>
#include <vector>

#include <weft/core/item.hpp>
#include <weft/core/ragged.hpp>

namespace weft {

/// The range of the batch's values that a ragged item occupies. Unlike a pointer, each end fits in
/// a 32-bit lane.
struct Extent {
  std::uint32_t begin = 0;
  std::uint32_t end = 0;

  constexpr std::uint32_t size() const { return end - begin; }
};

struct NoContext {};

namespace detail {

template <class In>
struct Inputs {
  static_assert(std::is_trivially_copyable_v<In>, "an input is a plain value, or a span of them");
  using Storage = std::vector<In>;

  std::span<const In> inputs;

  void input_arrays(auto& visit) { visit(inputs); }
};

template <class T>
struct Inputs<std::span<const T>> {
  static_assert(std::is_trivially_copyable_v<T>, "an input is a plain value, or a span of them");
  using Value = T;
  using Storage = Ragged<T>;

  std::span<const Extent> inputs;
  const T* values = nullptr;  ///< values[0] can be read even if every item is empty

  Shape shape(ItemIndex item) const { return {inputs[item].size()}; }

  void input_arrays(auto& visit) {
    std::span<const T> all(values, std::max(inputs.empty() ? 0 : inputs.back().end, 1U));
    visit(inputs, all);
    values = all.data();
  }
};

template <class Context>
struct Shared {
  static_assert(std::is_trivially_copyable_v<Context>, "a context is a plain value, or a vector");
  using View = Context;
};

template <class T>
struct Shared<std::vector<T>> {
  using View = std::span<const T>;
};

}  // namespace detail

/// The base class that holds a kernel's `inputs`, `outputs` and `context`.
///
/// `In` is a plain value, or `std::span<const T>` for a ragged batch. `Common` is the type of the
/// context, which all items read: a plain value or a `std::vector` of plain values. None of these
/// types may hold a pointer, so that a back end knows every byte that the kernel touches.
template <class In, class Out, class Common = NoContext>
struct Items : detail::Inputs<In> {
  static_assert(std::is_trivially_copyable_v<Out> && !std::is_same_v<Out, bool>,
                "an output is a plain value other than bool");
  using Input = In;
  using Output = Out;
  using Context = Common;

  /// A test input, as the kernel's `generate` returns it. `items` is a `std::vector` or a `Ragged`.
  struct Workload {
    typename detail::Inputs<In>::Storage items;
    Context context{};
  };

  std::span<Out> outputs;
  typename detail::Shared<Context>::View context{};

  std::size_t size() const { return outputs.size(); }

  void arrays(auto& visit) {
    this->input_arrays(visit);
    visit(outputs);
    if constexpr (!std::is_same_v<decltype(context), Context>) visit(context);
  }
};

/// Returns a span for each item of a `Ragged` or a `RaggedView`, which is the form that a graph
/// takes as input. No value is copied.
template <class Batch>
auto items_of(const Batch& batch) {
  std::vector<std::span<const typename decltype(batch[0])::value_type>> items(batch.size());
  for (std::size_t i = 0; i < items.size(); ++i) items[i] = batch[i];
  return items;
}

}  // namespace weft
