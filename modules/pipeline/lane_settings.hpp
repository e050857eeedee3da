// What the modules of a lane kernel share on the CPU and on a GPU: the kernel's settings, its
// context and the sizes of its items.
#pragma once

#include <algorithm>
#include <any>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <type_traits>

#include <weft/core/error.hpp>
#include <weft/lanes/calls.hpp>
#include <weft/lanes/host_arrays.hpp>
#include <weft/pipeline/context.hpp>
#include <weft/strategies/schedule.hpp>

namespace weft::lanes {

template <class K>
inline constexpr bool kHasSpans = has_leaf<typename K::Input, IsSpan{}>();

template <class K>
concept HasOwnShape = requires(const K::Input& input) { K::shape(input); };

template <class K>
inline constexpr bool kHasShapes = kHasSpans<K> || HasOwnShape<K>;

template <class Input, class Visit>
void for_each_span(Input& input, Visit visit) {
  for_each_leaf(input, [&]<class Leaf>(Leaf& leaf) {
    if constexpr (kIsSpan<std::remove_const_t<Leaf>>) visit(leaf);
  });
}

/// The number of elements in all of an input's spans. Throws if a lane cannot count them.
template <class Input>
std::uint32_t elements_in(const Input& input) {
  constexpr std::size_t kMaxElements = std::numeric_limits<std::int32_t>::max();
  std::size_t count = 0;
  for_each_span(input, [&](const auto& span) { count += span.size(); });
  if (count > kMaxElements) {
    throw Error("an item's spans hold {} elements, but the most is {}", count, kMaxElements);
  }
  return static_cast<std::uint32_t>(count);
}

template <class K>
concept HasOwnCheck = requires(const K::Input& input) { K::check(input); };

/// Throws if the kernel cannot take this input.
template <class K>
void check_input(const typename K::Input& input) {
  elements_in(input);
  if constexpr (HasOwnCheck<K>) K::check(input);
}

template <class K>
Shape shape_of(const typename K::Input& input) {
  if constexpr (HasOwnShape<K>) {
    return K::shape(input);
  } else {
    return {elements_in(input)};
  }
}

/// A kernel with the values that a schedule gives to its own parameters.
template <class K>
class Configured {
 public:
  Configured(const std::any& context, const Schedule& schedule) {
    if constexpr (kHasContext) context_ = &weft::detail::required_context<Context>(context);
    for_each_compiled<K>([&](const Parameter& parameter, std::size_t stride) {
      const std::span values = parameter.values();
      const int value = schedule.whole_or(parameter, values.front());
      form += stride * (std::ranges::find(values, value) - values.begin());
    });
    const auto set = [&]<class T>(const Parameter& parameter, T& member) {
      if (!parameter.choices.empty()) {
        member = schedule.choice_or(parameter, member);
      } else if constexpr (Scalar<T>) {
        member = static_cast<T>(schedule.value_or(parameter, static_cast<double>(member)));
      }
    };
    for_each_parameter(kernel_, [](const Parameter&) {}, set);
  }

  /// The kernel, with the context's arrays in this memory.
  K bound_to(auto& memory) const {
    K kernel = kernel_;
    if constexpr (kHasContext) kernel.bind(*context_, memory);
    return kernel;
  }

  std::size_t form = 0;

 private:
  static constexpr bool kHasContext = !std::is_same_v<typename K::Context, NoContext>;
  static constexpr bool kBinds = requires(K k, K::Context& c, HostArrays& m) { k.bind(c, m); };
  static constexpr bool kOnlyReads =
      requires(K k, const K::Context& c, HostArrays& m) { k.bind(c, m); };
  static_assert(kHasContext == (kBinds || requires(K k, detail::AnyMember<0> c,
                                                   HostArrays& m) { k.bind(c, m); }),
                "a kernel with a context needs both `using Context = TYPE;` and `void bind(const "
                "TYPE& context, auto& memory)`");

  using Context = std::conditional_t<kOnlyReads, const typename K::Context, typename K::Context>;

  K kernel_{};
  Context* context_ = nullptr;
};

}  // namespace weft::lanes
