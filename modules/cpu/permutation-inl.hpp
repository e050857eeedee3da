// Permutations that move selected lanes of a vector to its lowest lanes, or back. A permutation is
// computed once from its mask, and then costs one shuffle for each vector that it is applied to.
#if defined(WEFT_CPU_PERMUTATION_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef WEFT_CPU_PERMUTATION_INL
#undef WEFT_CPU_PERMUTATION_INL
#else
#define WEFT_CPU_PERMUTATION_INL
#endif

#include <array>
#include <bit>
#include <cstdint>

#include <weft/cpu/lanes-inl.hpp>

HWY_BEFORE_NAMESPACE();
namespace weft::lanes::HWY_NAMESPACE {

template <class Word>
class Permutation {
 public:
  /// Moves the given lanes to the lowest lanes, in order. In a vector of at most 8 lanes, the other
  /// lanes follow them.
  HWY_INLINE static Permutation packing(LaneMask lanes) {
    if constexpr (kTabulated) {
      return from_table<true>(lanes);
    } else {
      return {hn::Compress(hn::Iota(kTag, 0), Mask<Word>::from_bits(lanes).raw)};
    }
  }

  /// Moves the lowest lanes to the given lanes, in order.
  HWY_INLINE static Permutation spreading(LaneMask lanes) {
    if constexpr (kTabulated) {
      return from_table<false>(lanes);
    } else {
      const Lanes<Word> below = (Lanes<Word>(1) << Lanes<Word>(hn::Iota(kTag, 0))) - 1;
      return {hn::PopulationCount((below & static_cast<Word>(lanes)).raw)};
    }
  }

  HWY_INLINE Lanes<Word> operator()(Lanes<Word> vector) const {
    const auto units = hn::BitCast(kTag, vector.raw);
    return hn::BitCast(typename Lanes<Word>::Tag(),
                       hn::TableLookupLanes(units, hn::IndicesFromVec(kTag, sources_)));
  }

 private:
  // Only vectors of 16 lanes are packed with a compress instruction. For fewer lanes, Highway's
  // Compress would look the permutation up for every vector, and version 1.0.3 first copies its
  // table. So this class has its own tables for those, which shuffle units of 32 bits.
  static constexpr bool kTabulated = Lanes<Word>::kCount <= 8;
  using Unit = std::conditional_t<kTabulated, std::uint32_t, Word>;
  static constexpr hn::ScalableTag<Unit> kTag{};

  template <bool kPacking>
  static constexpr auto tabulate() {
    constexpr std::size_t kUnitsInLane = U32::kCount / Lanes<Word>::kCount;
    std::array<std::array<std::uint8_t, U32::kCount>, 1U << Lanes<Word>::kCount> table{};
    for (unsigned lanes = 0; lanes < table.size(); ++lanes) {
      std::size_t packed = 0;
      for (const unsigned chosen : {lanes, ~lanes}) {
        for (std::size_t unit = 0; unit < U32::kCount; ++unit) {
          if ((chosen >> unit / kUnitsInLane & 1) == 0) continue;
          table[lanes][kPacking ? packed : unit] =
              static_cast<std::uint8_t>(kPacking ? unit : packed);
          ++packed;
        }
      }
    }
    return table;
  }

  template <bool kPacking>
  HWY_INLINE static Permutation from_table(LaneMask lanes) {
    static constexpr auto kTable = tabulate<kPacking>();
    const hn::Rebind<std::uint8_t, hn::ScalableTag<Unit>> bytes;
    return {hn::PromoteTo(kTag, hn::LoadU(bytes, kTable[lanes].data()))};
  }

  HWY_INLINE Permutation(hn::Vec<hn::ScalableTag<Unit>> sources) : sources_(sources) {}

  hn::Vec<hn::ScalableTag<Unit>> sources_;
};

}  // namespace weft::lanes::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
