// GEMM's inner kernels, one for each shape of register tile. A tile holds a few rows of C, each a
// few vectors long. For each step of the depth it loads a row of B, multiplies that by a value of A
// for each row of C, and accumulates. The last vector of a row is masked, so no edge needs code of
// its own.
#if defined(WEFT_GEMM_TILES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef WEFT_GEMM_TILES_INL
#undef WEFT_GEMM_TILES_INL
#else
#define WEFT_GEMM_TILES_INL
#endif

#include <hwy/cache_control.h>

#include <utility>

#include <weft/cpu/vectors-inl.hpp>

HWY_BEFORE_NAMESPACE();
namespace weft::gemm::HWY_NAMESPACE {
using namespace vectors::HWY_NAMESPACE;

inline constexpr std::size_t kMaxVectors = kHasMaskRegisters ? 4 : 2;

/// The maximum rows of a tile that is `vectors` wide. The sums must leave registers for a row of B
/// and a value of A. Past 16 rows, there are too few registers for the addresses.
constexpr std::size_t max_rows(std::size_t vectors) {
  return std::min<std::size_t>((kHasMaskRegisters ? 24 : 12) / vectors, 16);
}

template <class T>
inline constexpr std::size_t kLine = 64 / sizeof(T);

template <class T>
struct Tile {
  const T* a;
  std::size_t a_row_stride;
  std::size_t a_column_stride;
  const T* b;  ///< on targets without masked loads, its rows are padded to whole vectors
  std::size_t b_row_stride;
  T* c;
  std::size_t c_row_stride;
  std::size_t columns;
  std::size_t depth;
  T alpha;
  T beta;
  const T* ahead;  ///< each step of the depth prefetches one cache line from here on
};

template <class T, std::size_t kRows, std::size_t kVectors>
void multiply_tile(const Tile<T>& tile) {
  constexpr std::size_t kLast = kVectors - 1;
  const Tag<T> d;
  const FirstLanes<T> edge(tile.columns - kLast * kLanes<T>);
  std::array<std::array<Vector<T>, kVectors>, kRows> sums;
  WEFT_UNROLL
  for (auto& row : sums) {
    WEFT_UNROLL
    for (auto& sum : row) sum = hn::Zero(d);
  }

  const T* a = tile.a;
  const T* b = tile.b;
  const T* ahead = tile.ahead;
  for (std::size_t left = tile.depth; left > 0; --left, ahead += kLine<T>) {
    hwy::Prefetch(ahead);
    std::array<Vector<T>, kVectors> b_row;
    WEFT_UNROLL
    for (std::size_t v = 0; v < kVectors; ++v) {
      const T* const from = b + v * kLanes<T>;
      b_row[v] = v == kLast && kHasMaskedLoads ? edge.load(from) : hn::LoadU(d, from);
    }
    WEFT_UNROLL
    for (std::size_t row = 0; row < kRows; ++row) {
      const Vector<T> factor = hn::Set(d, a[row * tile.a_row_stride]);
      WEFT_UNROLL
      for (std::size_t v = 0; v < kVectors; ++v) {
        sums[row][v] = hn::MulAdd(factor, b_row[v], sums[row][v]);
      }
    }
    a += tile.a_column_stride;
    b += tile.b_row_stride;
  }

  T* const c = tile.c;
  const std::size_t stride = tile.c_row_stride;
  const bool whole = !kHasMaskRegisters && tile.columns == kVectors * kLanes<T>;
  // Without mask registers a masked store is slow. If the tile's rows lie end to end, a whole
  // vector may overrun into the next row, which is stored afterwards.
  const bool may_overrun =
      whole || (!kHasMaskRegisters && stride == tile.columns && 2 * stride >= kLanes<T>);
  if (tile.alpha != 1) {
    WEFT_UNROLL
    for (auto& row : sums) {
      WEFT_UNROLL
      for (auto& sum : row) sum = sum * hn::Set(d, tile.alpha);
    }
  }
  // All loads come first: one that overlapped a masked store would have to wait for it.
  if (tile.beta != 0) {
    WEFT_UNROLL
    for (std::size_t row = 0; row < kRows; ++row) {
      WEFT_UNROLL
      for (std::size_t v = 0; v < kVectors; ++v) {
        const T* const from = c + row * stride + v * kLanes<T>;
        const Vector<T> old = v == kLast ? edge.load(from) : hn::LoadU(d, from);
        sums[row][v] = hn::MulAdd(hn::Set(d, tile.beta), old, sums[row][v]);
      }
    }
  }
  WEFT_UNROLL
  for (std::size_t row = 0; row < kRows; ++row) {
    WEFT_UNROLL
    for (std::size_t v = 0; v < kVectors; ++v) {
      T* const to = c + row * stride + v * kLanes<T>;
      if (v == kLast && !(row + 1 < kRows ? may_overrun : whole)) {
        edge.store(sums[row][v], to);
      } else {
        hn::StoreU(sums[row][v], d, to);
      }
    }
  }
}

template <class T, std::size_t... kIndex>
constexpr auto tabulate_tiles(std::index_sequence<kIndex...> /*all*/) {
  constexpr std::size_t kHeight = max_rows(1);
  return std::array{multiply_tile<T, std::min(kIndex % kHeight + 1, max_rows(kIndex / kHeight + 1)),
                                  kIndex / kHeight + 1>...};
}

template <class T>
HWY_INLINE void multiply(const Tile<T>& tile, std::size_t rows, std::size_t vectors) {
  static constexpr auto kTiles =
      tabulate_tiles<T>(std::make_index_sequence<kMaxVectors * max_rows(1)>());
  kTiles[(vectors - 1) * max_rows(1) + rows - 1](tile);
}

}  // namespace weft::gemm::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
