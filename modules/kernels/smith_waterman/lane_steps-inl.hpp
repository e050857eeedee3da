// Moves sequence symbols into lanes for `per_lane`. Each lane copies the symbols for its next step
// of eight columns as one word, and the words are then transposed together:
//
//   a0 a1 .. a7 | b0 b1 .. b7 | ...   ->   a0 b0 ... | a1 b1 ... | ... | a7 b7 ...
#if defined(WEFT_SW_LANE_STEPS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef WEFT_SW_LANE_STEPS_INL
#undef WEFT_SW_LANE_STEPS_INL
#else
#define WEFT_SW_LANE_STEPS_INL
#endif

#include <array>
#include <cstring>

#include <weft/kernels/smith_waterman/cells-inl.hpp>

HWY_BEFORE_NAMESPACE();
namespace weft::sw::HWY_NAMESPACE {

/// The columns in one step. A lane overruns its target by half of this on average. With fewer
/// columns, the scalar work between steps becomes significant.
inline constexpr std::size_t kStepColumns = 8;

using Step = std::array<std::int8_t, kStepColumns>;

template <class T>
using Steps = std::array<Step, Cells<T>::kLanes>;

/// Copies the symbols from `begin` on into `step`, with padding for positions outside the sequence.
HWY_INLINE void copy_step(Sequence sequence, std::int64_t begin, std::int8_t padding, Step& step) {
  if (HWY_LIKELY(begin >= 0 && begin + std::ssize(step) <= std::ssize(sequence))) {
    std::memcpy(step.data(), &sequence[begin], step.size());
    return;
  }
  for (std::int8_t& symbol : step) {
    const auto place = static_cast<std::size_t>(begin++);
    symbol = place < sequence.size() ? static_cast<std::int8_t>(sequence[place]) : padding;
  }
}

/// Each round separates the even bytes from the odd, which moves the lowest bit of a byte's address
/// to the top. After three rounds, the bytes are ordered by column, and then by lane.
template <class T>
HWY_INLINE void transpose_steps(const Steps<T>& steps, std::int8_t* columns) {
  constexpr std::size_t kLanes = Cells<T>::kLanes;
  const hn::Rebind<std::uint8_t, typename Cells<T>::D> d;
  using Bytes = hn::Vec<decltype(d)>;
  Bytes vectors[kStepColumns];
  for (std::size_t i = 0; i < kStepColumns; ++i) {
    vectors[i] = hn::LoadU(d, reinterpret_cast<const std::uint8_t*>(&steps) + i * kLanes);
  }
  for (std::size_t sorted = 1; sorted < kStepColumns; sorted *= 2) {
    Bytes parted[kStepColumns];
    for (std::size_t i = 0; i < kStepColumns / 2; ++i) {
      parted[i] = hn::ConcatEven(d, vectors[2 * i + 1], vectors[2 * i]);
      parted[i + kStepColumns / 2] = hn::ConcatOdd(d, vectors[2 * i + 1], vectors[2 * i]);
    }
    for (std::size_t i = 0; i < kStepColumns; ++i) vectors[i] = parted[i];
  }
  for (std::size_t i = 0; i < kStepColumns; ++i) {
    hn::StoreU(vectors[i], d, reinterpret_cast<std::uint8_t*>(columns) + i * kLanes);
  }
}

}  // namespace weft::sw::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
