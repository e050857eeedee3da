// A lane kernel is one definition over a set of number types L. docs/kernels.md describes it:
//
//   struct Gcd : weft::LaneKernel<Pair, std::uint32_t> {
//     template <class L> struct State { L::U32 a, b; };
//     template <class L> constexpr State<L> start(auto pair) const;
//     template <class L> constexpr auto step(State<L>&) const;  // returns the lanes that are done
//     template <class L> constexpr auto finish(const State<L>&) const;
//   };
#pragma once

#include <cstddef>
#include <cstdint>
#include <tuple>
#include <type_traits>

#include <weft/core/channel.hpp>
#include <weft/core/items.hpp>
#include <weft/lanes/arrays.hpp>
#include <weft/lanes/live.hpp>
#include <weft/lanes/parameters.hpp>
#include <weft/lanes/random.hpp>

namespace weft {
namespace lanes {

/// It is never defined. Calling it at compile time puts its name in the compiler's message.
int this_parameter_is_not_visited_in_the_kernels_parameters_function();

/// The `L` of a kernel's templates, for one back end and one form: see parameters.hpp.
template <class K, class B, std::size_t kForm>
struct Types {
  using BackEnd = B;

  using U8 = Value<std::uint8_t, B>;
  using I8 = Value<std::int8_t, B>;
  using U16 = Value<std::uint16_t, B>;
  using I16 = Value<std::int16_t, B>;
  using U32 = Value<std::uint32_t, B>;
  using I32 = Value<std::int32_t, B>;
  using U64 = Value<std::uint64_t, B>;
  using I64 = Value<std::int64_t, B>;
  using F32 = Value<float, B>;
  using F64 = Value<double, B>;
  using Mask = lanes::Mask<std::uint32_t, B>;
  using Random = lanes::Random<B>;

  /// The value of a compile-time parameter.
  static consteval int value(const Parameter& parameter) {
    const CompiledValue found = value_in_form<K>(kForm, parameter.name);
    return found.is_listed ? found.value
                           : this_parameter_is_not_visited_in_the_kernels_parameters_function();
  }
};

template <class T>
inline constexpr bool kIsChannel = requires {
  typename T::Item;
  T::name();
};

}  // namespace lanes

using lanes::kVectors;
using lanes::ScatterArray;
using lanes::SharedArray;
using lanes::SumArray;

/// A T in each lane. T is a number, a std::span of an input, a std::array, or a struct of them.
template <class L, class T>
using InLanes = lanes::InLanes<T, typename L::BackEnd>;

template <class L, class T, std::size_t kSize>
using LaneArray = lanes::Array<T, kSize, typename L::BackEnd>;

/// `Outputs` is the type that `finish` returns for each item, or else the channels that the kernel
/// emits on. A kernel may declare any of the members here again.
template <class In, class... Outputs>
struct LaneKernel {
  static constexpr bool kEmits = (lanes::kIsChannel<Outputs> && ...);
  static_assert(sizeof...(Outputs) == 1 || (kEmits && sizeof...(Outputs) > 1),
                "a kernel has one type of output, or one or more of weft::Channel<...>");

  using Input = In;
  using Channels =
      std::conditional_t<kEmits, std::tuple<Outputs...>, std::tuple<Channel<Outputs>...>>;
  using Context = NoContext;

  /// The minimum number of items, or of elements in their spans, that is worth a thread's task.
  static constexpr std::uint64_t kGrain = 2048;

  /// Estimates of one step's work, for the tuner's model of the machine.
  static constexpr int kOperationsPerStep = 16;
  static constexpr int kBytesPerStep = 0;
};

}  // namespace weft
