// Holds the states of items that are not in a lane. Moving any number of lanes in or out costs one
// permutation for each SIMD vector of the state.
#if defined(WEFT_CPU_STATE_POOL_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef WEFT_CPU_STATE_POOL_INL
#undef WEFT_CPU_STATE_POOL_INL
#else
#define WEFT_CPU_STATE_POOL_INL
#endif

#include <array>
#include <bit>
#include <cstddef>
#include <cstring>
#include <span>
#include <utility>

#include <weft/cpu/lanes-inl.hpp>
#include <weft/cpu/permutation-inl.hpp>

HWY_BEFORE_NAMESPACE();
namespace weft::lanes::HWY_NAMESPACE {

/// A first-in, first-out store of the lanes of P::Vector, with an array for each field.
/// `P::for_each_field` presents a field of numbers as a std::span of the Lanes that hold them, and
/// a lane's own array as a std::array with a row for each lane.
template <class P, std::size_t kCapacity>
class StatePool {
 public:
  using Vector = P::Vector;

  /// `example` shows the pool which fields a Vector has.
  HWY_INLINE explicit StatePool(Vector example) {
    P::for_each_field(example, [&](const auto& field) {
      widths_[fields_++] = field.size() * sizeof field[0] / kLanes;
    });
  }

  std::size_t size() const { return tail_ - head_; }

  HWY_INLINE void push(Vector& vector, LaneMask lanes) {
    if (HWY_UNLIKELY(tail_ > kCapacity)) rewind();
    const std::size_t tail = std::exchange(tail_, tail_ + std::popcount(lanes));
    P::for_each_field(vector, Pusher{{bytes_.data(), tail, lanes}});
  }

  /// Moves the oldest states into the lowest of the free lanes, and returns those lanes.
  HWY_INLINE LaneMask pop(Vector& vector, LaneMask free) {
    while (HWY_UNLIKELY(std::cmp_greater(std::popcount(free), size()))) {
      free -= std::bit_floor(free);
    }
    const std::size_t head = std::exchange(head_, head_ + std::popcount(free));
    if (free == first_lanes(kLanes)) {
      P::for_each_field(vector, Popper<true>{{bytes_.data(), head, free}});
    } else {
      P::for_each_field(vector, Popper<false>{{bytes_.data(), head, free}});
    }
    return free;
  }

 private:
  static constexpr std::size_t kLanes = P::kLanes;
  static constexpr std::size_t kStateBytes = sizeof(Vector) / kLanes;
  // Whole vectors are read and written past the last state, but no lane ever takes those bytes. A
  // multiple of 8 keeps each field's array aligned.
  static constexpr std::size_t kPlaces = (kCapacity + 2 * kLanes + 7) / 8 * 8;

  /// Goes through the fields' arrays in order. `lanes` meet the places from `first` on.
  struct Cursor {
    std::byte* array;
    std::size_t first;
    LaneMask lanes;

    template <class Element>
    Element* next_field() {
      return reinterpret_cast<Element*>(std::exchange(array, array + kPlaces * sizeof(Element))) +
             first;
    }
    template <class T>
    LaneMask lanes_of(std::size_t part) const {
      return lanes >> part * Lanes<T>::kCount & first_lanes(Lanes<T>::kCount);
    }
  };

  struct Pusher : Cursor {
    template <class T, std::size_t kParts, class Word = Lanes<T>::Word>
    void operator()(std::span<Lanes<T>, kParts> parts) {
      Word* place = this->template next_field<Word>();
      HWY_UNROLL(8)
      for (std::size_t part = 0; part < kParts; ++part) {
        const LaneMask chosen = this->template lanes_of<T>(part);
        const auto packed = Permutation<Word>::packing(chosen)(parts[part].template as<Word>());
        hn::StoreU(packed.raw, typename Lanes<Word>::Tag(), place);
        place += std::popcount(chosen);
      }
    }

    template <class Row>
    void operator()(std::array<Row, kLanes>& rows) {
      std::byte* place = this->template next_field<std::array<std::byte, sizeof(Row)>>()->data();
      for_each_lane(this->lanes, [&](std::size_t lane) {
        std::memcpy(std::exchange(place, place + sizeof(Row)), &rows[lane], sizeof(Row));
      });
    }
  };

  template <bool kAllLanes>
  struct Popper : Cursor {
    template <class T, std::size_t kParts, class Word = Lanes<T>::Word>
    void operator()(std::span<Lanes<T>, kParts> parts) {
      const Word* place = this->template next_field<Word>();
      HWY_UNROLL(8)
      for (std::size_t part = 0; part < kParts; ++part) {
        Lanes<Word> words = hn::LoadU(typename Lanes<Word>::Tag(), place);
        if constexpr (kAllLanes) {
          place += Lanes<Word>::kCount;
        } else {
          const LaneMask chosen = this->template lanes_of<T>(part);
          words = select(Mask<Word>::from_bits(chosen), Permutation<Word>::spreading(chosen)(words),
                         parts[part].template as<Word>());
          place += std::popcount(chosen);
        }
        parts[part] = words.template as<T>();
      }
    }

    template <class Row>
    void operator()(std::array<Row, kLanes>& rows) {
      std::byte* place = this->template next_field<std::array<std::byte, sizeof(Row)>>()->data();
      for_each_lane(this->lanes, [&](std::size_t lane) {
        std::memcpy(&rows[lane], std::exchange(place, place + sizeof(Row)), sizeof(Row));
      });
    }
  };

  HWY_NOINLINE void rewind() {
    std::byte* array = bytes_.data();
    for (const std::size_t width : std::span(widths_).first(fields_)) {
      std::memmove(array, array + head_ * width, size() * width);
      array += kPlaces * width;
    }
    tail_ -= std::exchange(head_, 0);
  }

  alignas(8) std::array<std::byte, kPlaces * kStateBytes> bytes_;
  std::array<std::size_t, kStateBytes / 2> widths_;  ///< the bytes of each field in one lane
  std::size_t fields_ = 0;
  std::size_t head_ = 0;
  std::size_t tail_ = 0;
};

}  // namespace weft::lanes::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
