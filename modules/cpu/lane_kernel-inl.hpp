// Runs a lane kernel (see lanes/kernel.hpp) on the lane engine.
#if defined(WEFT_CPU_LANE_KERNEL_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef WEFT_CPU_LANE_KERNEL_INL
#undef WEFT_CPU_LANE_KERNEL_INL
#else
#define WEFT_CPU_LANE_KERNEL_INL
#endif

#include <array>
#include <cstddef>
#include <span>
#include <utility>

#include <weft/cpu/lane_batch.hpp>
#include <weft/cpu/lane_engine-inl.hpp>
#include <weft/cpu/simd_lanes-inl.hpp>

HWY_BEFORE_NAMESPACE();
namespace weft::lanes::HWY_NAMESPACE {

template <class K, std::size_t kForm>
struct LaneProgram {
  static constexpr CompiledValue kChosenVectors = value_in_form<K>(kForm, kVectors.name);
  static constexpr int kVectorCount = kChosenVectors.is_listed ? kChosenVectors.value : 1;
  static_assert(kVectorCount >= 1 && kVectorCount <= 4, "the parameter `vectors` is from 1 to 4");

  using B = Simd<kVectorCount>;
  using Call = Calls<K, B, kForm>;
  using State = Call::State;
  using Items = Value<ItemIndex, B>;
  static constexpr std::size_t kLanes = B::kLanes;

  struct Vector {
    Items items;
    State state;
  };

  K kernel;
  const K::Input* inputs;
  CpuSink<K>& sink;

  /// The leaves' addresses are found first, because g++ does not inline a visitor that has a SIMD
  /// target through for_each_leaf.
  static void for_each_field(Vector& vector, auto visit) {
    present(visit, leaf_addresses(vector.state), Leaves<State>{});
    visit(std::span(vector.items.pack.parts));
  }

  template <class... Leaf>
  static void present(auto& visit, const auto& addresses, TypeList<Leaf...> /*types*/) {
    std::size_t next = 0;
    (visit(field_of(*static_cast<Leaf*>(addresses[next++]))), ...);
  }

  template <class Leaf>
  static decltype(auto) field_of(Leaf& leaf) {
    if constexpr (kIsLaneArray<Leaf>) {
      return (leaf.rows);
    } else {
      return std::span(leaf.pack.parts);
    }
  }

  /// A State may hold addresses, so even the lanes with no item must come from a real one.
  Vector blank(ItemIndex item) const {
    std::array<ItemIndex, kLanes> items;
    items.fill(item);
    return start(items.data());
  }

  HWY_NOINLINE HWY_FLATTEN Vector start(const ItemIndex* items) const {
    std::array<ItemIndex, kLanes> indexes;
    std::copy_n(items, kLanes, indexes.begin());
    return {Items::of(B::from_scalars(indexes)), Call::start(kernel, inputs, items)};
  }

  /// Steps on copies, which the compiler can keep in registers. A state with arrays stays in
  /// memory.
  LaneMask run(Vector& vector, LaneMask live, std::uint64_t& steps) const {
    constexpr bool kInPlace = has_leaf<State, IsLaneArray{}>();
    std::conditional_t<kInPlace, State&, State> state = vector.state;
    const K own = kernel;
    const Live<B, CpuSink<K>> lanes = live_lanes(vector, live);
    LaneMask done = 0;
    for (; done == 0; ++steps) done = Call::step(own, state, lanes).bits() & live;
    if constexpr (!kInPlace) vector.state = state;
    return done;
  }

  void finish(const Vector& vector, LaneMask live) const {
    Call::finish(kernel, vector.state, live_lanes(vector, live));
  }

  void anticipate(ItemIndex item) const
    requires requires { kernel.anticipate(inputs[item]); }
  {
    kernel.anticipate(inputs[item]);
  }

  Live<B, CpuSink<K>> live_lanes(const Vector& vector, LaneMask live) const {
    return {lanes::Mask<std::uint32_t, B>::of(B::from_bits(live)), vector.items, sink};
  }
};

/// A RunLanes<K>.
template <class K, std::size_t kForm = 0>
void run_lane_kernel(const LaneBatch<K>& batch, CpuSink<K>& sink, ItemList items,
                     const Schedule& schedule, Counters& counters) {
  using Program = LaneProgram<K, kForm>;
  if (batch.form == kForm) {
    run_in_lanes<CalledLanes<Program>>(Program{batch.kernel, batch.inputs, sink}, items, schedule,
                                       counters);
  } else if constexpr (kForm + 1 < form_count<K>()) {
    run_lane_kernel<K, kForm + 1>(batch, sink, items, schedule, counters);
  }
}

}  // namespace weft::lanes::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
