// GEMM on a GPU. Each C is covered by tiles, which are binned and balanced as items. One warp
// computes a tile: its lanes form a 4 by 8 grid over the tile, and each keeps its own sums in
// registers, while thin slabs of A and B pass through shared memory. Small matrices get small
// tiles.
#include <weft/kernels/gemm/gpu.hpp>

#include <weft/cuda/algorithms.hpp>
#include <weft/cuda/plan.hpp>
#include <weft/cuda/teams.hpp>

namespace weft::gemm::gpu {
namespace {

using cuda::kWarpLanes;

constexpr unsigned kSlab = 8;
constexpr unsigned kLanesDown = 4;
constexpr unsigned kLanesAcross = 8;

struct Corner {
  ItemIndex product;
  std::uint32_t row;
  std::uint32_t column;
};

/// A size of tile, in which each lane computes kRows by kColumns values of C.
template <class T, unsigned kRows, unsigned kColumns>
struct Tiling {
  static constexpr unsigned kHeight = kRows * kLanesDown;
  static constexpr unsigned kWidth = kColumns * kLanesAcross;
  static constexpr unsigned kShared = kSlab * (kHeight + 1 + kWidth + 1);

  /// Copies a slab of `matrix` into shared memory. Each of its rows is `kCount` values, and one of
  /// padding to avoid bank conflicts. Adjacent lanes read along whichever dimension is contiguous.
  template <unsigned kCount>
  WEFT_DEVICE static void stage(const Matrix<const T>& matrix, std::uint32_t first_k,
                                std::uint32_t first, T* slab) {
    WEFT_UNROLL
    for (unsigned turn = 0; turn < kSlab * kCount; turn += kWarpLanes) {
      const unsigned i = turn + cuda::SubWarp{}.lane();
      const unsigned k = matrix.has_contiguous_rows() ? i / kCount : i % kSlab;
      const unsigned at = matrix.has_contiguous_rows() ? i % kCount : i / kSlab;
      const bool inside = first_k + k < matrix.rows() && first + at < matrix.columns();
      slab[k * (kCount + 1) + at] = inside ? matrix(first_k + k, first + at) : 0;
    }
  }

  WEFT_DEVICE static void multiply(const Product<T>& product, Corner corner) {
    T* const a = cuda::shared_memory<T>() + threadIdx.x / kWarpLanes * kShared;
    T* const b = a + kSlab * (kHeight + 1);
    const unsigned down = cuda::SubWarp{}.lane() / kLanesAcross;
    const unsigned across = cuda::SubWarp{}.lane() % kLanesAcross;
    std::array<std::array<T, kColumns>, kRows> sums{};
    for (std::uint32_t first_k = 0; first_k < product.depth(); first_k += kSlab) {
      stage<kHeight>(product.a.transposed(), first_k, corner.row, a);
      stage<kWidth>(product.b, first_k, corner.column, b);
      __syncwarp();
      WEFT_UNROLL_TWICE
      for (unsigned k = 0; k < kSlab; ++k) {
        WEFT_UNROLL
        for (unsigned i = 0; i < kRows; ++i) {
          WEFT_UNROLL
          for (unsigned j = 0; j < kColumns; ++j) {
            sums[i][j] = std::fma(a[k * (kHeight + 1) + i * kLanesDown + down],
                                  b[k * (kWidth + 1) + j * kLanesAcross + across], sums[i][j]);
          }
        }
      }
      __syncwarp();
    }
    WEFT_UNROLL
    for (unsigned i = 0; i < kRows; ++i) {
      WEFT_UNROLL
      for (unsigned j = 0; j < kColumns; ++j) {
        const std::uint32_t row = corner.row + i * kLanesDown + down;
        const std::uint32_t column = corner.column + j * kLanesAcross + across;
        if (row >= product.c.rows() || column >= product.c.columns()) continue;
        T& c = product.c(row, column);
        const T scaled = product.depth() == 0 ? 0 : product.alpha * sums[i][j];
        c = product.beta == 0 ? scaled : std::fma(product.beta, c, scaled);
      }
    }
  }
};

template <class Tiles, class T>
__global__ void multiply_tiles(const Product<T>* products, const Corner* corners, cuda::Work work) {
  const cuda::SubWarp warp;
  std::uint64_t useful = 0;
  std::uint64_t total = 0;
  work.for_each_run(warp, [&](std::uint32_t begin, std::uint32_t end) {
    for (std::uint32_t at = begin; at < end; ++at) {
      const Corner corner = corners[work.item_at(at)];
      const Product<T> product = products[corner.product];
      Tiles::multiply(product, corner);
      useful += std::uint64_t{product.depth()} *
                std::min(product.c.rows() - corner.row, unsigned{Tiles::kHeight}) *
                std::min(product.c.columns() - corner.column, unsigned{Tiles::kWidth});
      total += std::uint64_t{product.depth()} * Tiles::kHeight * Tiles::kWidth;
    }
  });
  if (warp.lane() == 0 && total > 0) work.count(useful, total);
}

/// Computes the products in which the shorter side of C is from `min_side` to `max_side`.
template <class Tiles, class T>
Counters multiply_sized(cuda::Stream& stream, std::span<const Product<T>> products,
                        std::uint32_t min_side, std::uint32_t max_side, const Schedule& schedule) {
  const auto across = [=] __device__(std::size_t i) {
    return (products[i].c.columns() + Tiles::kWidth - 1) / Tiles::kWidth;
  };
  const auto starts = cuda::starts_of(stream, products.size(), [=] __device__(std::size_t i) {
    const std::uint32_t side = std::min(products[i].c.rows(), products[i].c.columns());
    const std::uint64_t down = (products[i].c.rows() + Tiles::kHeight - 1) / Tiles::kHeight;
    return side >= min_side && side <= max_side ? down * across(i) : 0;
  });
  const std::size_t count = cuda::total_of(stream, starts);
  if (count == 0) return {};
  const std::span<const std::uint64_t> start = starts.view();
  const auto corners = cuda::tabulate<Corner>(stream, count, [=] __device__(std::size_t tile) {
    const std::size_t i = cuda::owner_of(start, tile);
    return Corner{ItemIndex(i), std::uint32_t((tile - start[i]) / across(i) * Tiles::kHeight),
                  std::uint32_t((tile - start[i]) % across(i) * Tiles::kWidth)};
  });
  const Corner* const corner = corners.data();
  const auto shapes = cuda::tabulate<Shape>(stream, count, [=] __device__(std::size_t tile) {
    return Shape{products[corner[tile].product].depth() / kSlab + 2};
  });
  const unsigned warps = cuda::warps_in_block(schedule);
  const auto kernel = multiply_tiles<Tiles, T>;
  const cuda::Grid grid =
      cuda::full_grid(stream.gpu(), kernel, warps * kWarpLanes, warps * Tiles::kShared * sizeof(T));
  const cuda::Plan plan(stream, {count, shapes.data()}, schedule, {grid.blocks * warps});
  cuda::launch(stream, kernel, grid, products.data(), corner, plan.work());
  return plan.counters();
}

}  // namespace

template <class T>
Counters multiply_on_device(cuda::Stream& stream, std::span<const Product<T>> products,
                            const Schedule& schedule) {
  schedule.check(variants());
  cuda::expect_indexable(products.size());
  Counters counters = multiply_sized<Tiling<T, 4, 2>>(stream, products, 1, 16, schedule);
  counters += multiply_sized<Tiling<T, 8, 4>>(stream, products, 17, ~0U, schedule);
  counters.items = products.size();
  return counters;
}

template Counters multiply_on_device(cuda::Stream&, std::span<const Product<float>>,
                                     const Schedule&);
template Counters multiply_on_device(cuda::Stream&, std::span<const Product<double>>,
                                     const Schedule&);

}  // namespace weft::gemm::gpu
