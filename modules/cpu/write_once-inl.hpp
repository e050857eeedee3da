// Runs the lane half of a two-part kernel (see core/write_once.hpp) on the lane engine.
#if defined(WEFT_CPU_WRITE_ONCE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef WEFT_CPU_WRITE_ONCE_INL
#undef WEFT_CPU_WRITE_ONCE_INL
#else
#define WEFT_CPU_WRITE_ONCE_INL
#endif

#include <concepts>
#include <span>
#include <tuple>

#include <weft/core/lane_rules.hpp>
#include <weft/cpu/lane_engine-inl.hpp>

HWY_BEFORE_NAMESPACE();
namespace weft::lanes::HWY_NAMESPACE {

template <class K>
struct TwoPartProgram {
  using Word = typename StateLayout<typename K::State>::Word;
  static constexpr std::size_t kLanes = Lanes<Word>::kCount;

  struct Vector {
    Lanes<Word> item;
    typename K::State state;
  };

  K kernel;

  template <std::size_t kField = 0>
  HWY_INLINE static void for_each_field(Vector& vector, auto&& visit) {
    if constexpr (kField == std::tuple_size_v<decltype(vector.state.fields())>) {
      visit(std::span<Lanes<Word>, 1>(&vector.item, 1));
    } else {
      auto& field = std::get<kField>(vector.state.fields());
      visit(std::span<std::remove_reference_t<decltype(field)>, 1>(&field, 1));
      for_each_field<kField + 1>(vector, visit);
    }
  }

  Vector blank(ItemIndex /*item*/) const { return {}; }

  Vector start(const ItemIndex* items) const {
    const typename Lanes<Word>::Tag tag;
    const auto indexes = hn::LoadU(hn::Rebind<ItemIndex, decltype(tag)>(), items);
    if constexpr (sizeof(Word) == sizeof(ItemIndex)) {
      return {indexes, kernel.start(indexes)};
    } else {
      const Lanes<Word> item = hn::PromoteTo(tag, indexes);
      return {item, kernel.start(item)};
    }
  }

  LaneMask run(Vector& vector, LaneMask live, std::uint64_t& steps) const {
    const auto mask = Mask<Word>::from_bits(live);
    static_assert(std::same_as<decltype(kernel.step(vector.state, mask)), Mask<Word>>,
                  "step must return a mask of the State's width");
    LaneMask done = 0;
    for (; done == 0; ++steps) done = kernel.step(vector.state, mask).bits() & live;
    return done;
  }

  void finish(const Vector& vector, LaneMask live) const {
    kernel.finish(vector.state, vector.item, Mask<Word>::from_bits(live));
  }

  void anticipate(ItemIndex item) const
    requires requires { kernel.anticipate(item); }
  {
    kernel.anticipate(item);
  }
};

template <class K>
void run_write_once(const K& kernel, ItemList items, const Schedule& schedule, Counters& counters) {
  // If the State is invalid, this makes the compiler print only StateLayout's message.
  if constexpr (StateLayout<typename K::State>::kOneWidth) {
    using Program = TwoPartProgram<K>;
    run_in_lanes<RunningLanes<Program>>(Program{kernel}, items, schedule, counters);
  }
}

}  // namespace weft::lanes::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
