// GEMM on the CPU: covers each product with register tiles. A small B is read in place. A large or
// transposed B is packed a block at a time, in panels as wide as a tile; a strip of A then stays in
// the L1 cache while the block streams past it from the L2 cache.
#include <tuple>

#include <weft/cpu/scratch.hpp>
#include <weft/kernels/gemm/gemm.hpp>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "weft/kernels/gemm/kernel.cpp"
#include <hwy/foreach_target.h>

#include <weft/kernels/gemm/tiles-inl.hpp>

HWY_BEFORE_NAMESPACE();
namespace weft::gemm::HWY_NAMESPACE {
namespace {

/// Returns the size of the next chunk of `left`, at most `max_size`. The last two chunks are about
/// equal, so that neither is tiny.
constexpr std::size_t next_chunk_size(std::size_t left, std::size_t max_size) {
  return left <= max_size ? left : std::min(max_size, (left + 1) / 2);
}

/// Hands out successive addresses in the next product's matrices, for the tiles of the current
/// product to prefetch.
template <class T>
class PrefetchCursor {
 public:
  explicit PrefetchCursor(const Product<T>& next)
      : left_{{{next.b.data(), next.b.extent()},
               {next.a.data(), next.a.extent()},
               {next.c.data(), next.c.extent()}}} {}

  const T* take(std::size_t lines) {
    std::span<const T>& matrix = left_[turn_];
    const T* const first = matrix.data();
    if (lines * kLine<T> < matrix.size()) {
      matrix = matrix.subspan(lines * kLine<T>);
    } else if (turn_ + 1 < left_.size()) {
      ++turn_;
    }
    return first;
  }

 private:
  std::array<std::span<const T>, 3> left_;
  std::size_t turn_ = 0;
};

template <class T>
class Multiplier {
 public:
  Multiplier(const Schedule& schedule, Counters& counters)
      : packing_(schedule.choice_or(kPacking, Packing::when_large)),
        vectors_(std::min(schedule.whole_or(kTileVectors, kMaxVectors), kMaxVectors)),
        block_depth_(schedule.whole_or<std::size_t>(kBlockDepth, 512)),
        block_values_(schedule.whole_or<std::size_t>(kBlockKilobytes, 256) * 1024 / sizeof(T)),
        counters_(counters) {
    for (std::size_t vectors = 1; vectors <= kMaxVectors; ++vectors) {
      rows_[vectors] = std::min(schedule.whole_or(kTileRows, max_rows(1)), max_rows(vectors));
    }
  }

  void run(std::span<const Product<T>> products, ItemList items) {
    std::uint64_t useful = 0;
    std::uint64_t total = 0;
    for (std::size_t i = 0; i < items.size(); ++i) {
      const Product<T>& product = products[items[i]];
      const std::size_t rows = product.c.rows();
      const std::size_t columns = product.c.columns();
      const bool is_one_tile = packing_ != Packing::always && kHasMaskedLoads &&
                               product.depth() > 0 && columns - 1 < kWidth && rows - 1 < rows_[1] &&
                               product.b.has_contiguous_rows() && product.c.has_contiguous_rows();
      if (is_one_tile) {
        multiply(tile_of(product), rows, 1);
        useful += rows * product.depth() * columns;
        total += rows * product.depth() * kWidth;
      } else {
        cover(product.by_rows(),
              PrefetchCursor<T>(products[items[std::min(i + 1, items.size() - 1)]]));
      }
    }
    counters_ += {0, useful, total};
  }

 private:
  static constexpr std::size_t kWidth = kLanes<T>;

  HWY_INLINE static Tile<T> tile_of(const Product<T>& product) {
    const auto& [a, b, c, alpha, beta] = product;
    return {a.data(),       a.row_stride(), a.column_stride(), b.data(), b.row_stride(), c.data(),
            c.row_stride(), c.columns(),    product.depth(),   alpha,    beta,           b.data()};
  }

  HWY_NOINLINE void cover(const Product<T>& product, PrefetchCursor<T> prefetch_cursor) {
    const std::size_t steps = std::size_t{product.c.rows()} * product.depth();
    const std::size_t columns = product.c.columns();
    counters_ += {0, steps * columns, steps * hwy::RoundUpTo(columns, kWidth)};
    if (product.depth() == 0) return scale(product.c, product.beta);
    if (wants_packing(product)) return in_blocks(product);
    Tile<T> tile = tile_of(product);
    for (std::size_t column = 0; column < columns; column += tile.columns) {
      const std::size_t vectors = next_chunk_size(hwy::DivCeil(columns - column, kWidth), vectors_);
      tile.columns = std::min(vectors * kWidth, columns - column);
      tile.b = &product.b(0, column);
      for (std::size_t row = 0, rows = 0; row < product.c.rows(); row += rows) {
        rows = next_chunk_size(product.c.rows() - row, rows_[vectors]);
        tile.a = &product.a(row, 0);
        tile.c = &product.c(row, column);
        tile.ahead = prefetch_cursor.take(tile.depth);
        multiply(tile, rows, vectors);
      }
    }
  }

  static void scale(const Matrix<T>& c, T beta) {
    for (std::size_t row = 0; row < c.rows(); ++row) {
      for (std::size_t column = 0; column < c.columns(); ++column) {
        c(row, column) = beta == 0 ? 0 : beta * c(row, column);
      }
    }
  }

  bool wants_packing(const Product<T>& product) const {
    if (!product.b.has_contiguous_rows() || !kHasMaskedLoads) return true;
    if (packing_ != Packing::when_large) return packing_ == Packing::always;
    constexpr std::size_t kSmallBytes = 64 << 10;
    return product.b.extent() * sizeof(T) > kSmallBytes && product.c.rows() > rows_[vectors_];
  }

  void in_blocks(const Product<T>& product) {
    const auto& [a, b, c, alpha, beta] = product;
    const std::size_t panel = vectors_ * kWidth;
    const std::size_t deepest = std::min<std::size_t>(block_depth_, b.rows());
    const std::size_t widest = std::max(block_values_ / deepest / panel, std::size_t{1}) * panel;
    for (std::size_t column = 0; column < c.columns(); column += widest) {
      const std::size_t columns = std::min(widest, c.columns() - column);
      for (std::size_t k = 0, depth = 0; k < b.rows(); k += depth) {
        depth = next_chunk_size(b.rows() - k, deepest);
        by_block({a.block(0, k, a.rows(), depth), b.block(k, column, depth, columns),
                  c.block(0, column, c.rows(), columns), alpha, k == 0 ? beta : 1});
      }
    }
  }

  void by_block(const Product<T>& product) {
    const std::size_t panel = vectors_ * kWidth;
    const std::size_t columns = product.c.columns();
    const T* const packed = pack(product.b);
    Tile<T> tile = tile_of(product);
    const std::size_t tallest = rows_[std::min(vectors_, hwy::DivCeil(columns, kWidth))];
    for (std::size_t row = 0, rows = 0; row < product.c.rows(); row += rows) {
      rows = next_chunk_size(product.c.rows() - row, tallest);
      tile.a = &product.a(row, 0);
      for (std::size_t column = 0, next_row = row + rows; column < columns; column += panel) {
        tile.columns = std::min(panel, columns - column);
        tile.b = packed + column * tile.depth;
        tile.b_row_stride = hwy::RoundUpTo(tile.columns, kWidth);
        tile.c = &product.c(row, column);
        tile.ahead = tile.b;
        for (std::size_t i = 0; i < rows; ++i) prefetch(&product.c(row + i, column), tile.columns);
        if (next_row < std::min<std::size_t>(row + 2 * rows, product.a.rows())) {
          prefetch(&product.a(next_row++, 0), product.a.has_contiguous_rows() ? tile.depth : 1);
        }
        multiply(tile, rows, tile.b_row_stride / kWidth);
      }
    }
  }

  HWY_INLINE static void prefetch(const T* values, std::size_t count) {
    for (std::size_t at = 0; at < count; at += kLine<T>) hwy::Prefetch(values + at);
    hwy::Prefetch(values + count - 1);
  }

  const T* pack(const Matrix<const T>& b) {
    const std::size_t panel = vectors_ * kWidth;
    const std::size_t depth = b.rows();
    T* const packed = packed_.of_size(hwy::RoundUpTo(b.columns(), kWidth) * depth);
    for (std::size_t column = 0; column < b.columns(); column += panel) {
      const std::size_t columns = std::min(panel, b.columns() - column);
      const std::size_t pitch = hwy::RoundUpTo(columns, kWidth);
      for (std::size_t at = 0; at < columns; at += kWidth) {
        const auto strip = b.block(0, column + at, depth, std::min(kWidth, columns - at));
        T* const to = packed + column * depth + at;
        b.has_contiguous_rows() ? copy_strip(strip, to, pitch) : transpose_strip(strip, to, pitch);
      }
    }
    return packed;
  }

  /// A strip is at most a vector wide.
  static void copy_strip(const Matrix<const T> strip, T* to, std::size_t pitch) {
    const FirstLanes<T> some(strip.columns());
    for (std::size_t k = 0; k < strip.rows(); ++k) {
      const T* const row = &strip(k, 0);
      const auto values = strip.columns() == kWidth ? hn::LoadU(Tag<T>(), row) : some.load(row);
      hn::Store(values, Tag<T>(), to + k * pitch);
    }
  }

  static void transpose_strip(const Matrix<const T> strip, T* to, std::size_t pitch) {
    for (std::size_t k = 0; k < strip.rows(); k += kWidth) {
      const FirstLanes<T> some(strip.rows() - k);
      std::array<Vector<T>, kWidth> square;
      WEFT_UNROLL
      for (std::size_t lane = 0; lane < kWidth; ++lane) {
        square[lane] = some.load(&strip(k, std::min<std::size_t>(lane, strip.columns() - 1)));
      }
      transpose<kWidth>(square);
      for (std::size_t i = 0; i < std::min(kWidth, strip.rows() - k); ++i) {
        hn::Store(square[i], Tag<T>(), to + (k + i) * pitch);
      }
    }
  }

  const Packing packing_;
  const std::size_t vectors_;
  /// A tile's maximum rows, indexed by its width in vectors.
  std::array<std::size_t, kMaxVectors + 1> rows_{};
  const std::size_t block_depth_;
  const std::size_t block_values_;
  Counters& counters_;
  Scratch<T> packed_;
};

template <class T>
void multiply_items(std::span<const Product<T>> products, ItemList items, const Schedule& schedule,
                    Counters& counters) {
  Multiplier<T>(schedule, counters).run(products, items);
}

}  // namespace

auto routines() { return std::tuple(&multiply_items<float>, &multiply_items<double>); }

}  // namespace weft::gemm::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace weft::gemm {
HWY_EXPORT(routines);

template <class T>
void Products<T>::run(ItemList items, const Schedule& schedule, Counters& counters) const {
  std::get<sizeof(T) / 8>(HWY_DYNAMIC_DISPATCH(routines)())(all, items, schedule, counters);
}

template void Products<float>::run(ItemList, const Schedule&, Counters&) const;
template void Products<double>::run(ItemList, const Schedule&, Counters&) const;

}  // namespace weft::gemm
#endif
