// Multiplies a batch of matrices of any shapes (GEMM). docs/ragged.md has examples.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <variant>
#include <vector>

#include <weft/core/features.hpp>
#include <weft/core/kernel.hpp>
#include <weft/kernels/gemm/matrix.hpp>
#include <weft/strategies/schedule.hpp>

namespace weft::gemm {

/// Whether B is first copied into the order in which tiles read it. A transposed B always is.
enum class Packing { when_large, always, never };

inline constexpr Parameter kPacking = Parameter::one_of("packing", "when_large always never");
/// The maximum height, in rows, and width, in vectors, of the tile of C that is held in registers.
/// A SIMD target with too few registers uses a smaller tile.
inline constexpr Parameter kTileRows{"tile_rows", 1, 16};
inline constexpr Parameter kTileVectors{"tile_vectors", 1, 4};
/// The depth and size of the block of B that is packed at a time. It should fit in the L2 cache.
inline constexpr Parameter kBlockDepth{"block_depth", 8, 4096};
inline constexpr Parameter kBlockKilobytes{"block_kilobytes", 4, 16384};

std::vector<Variant> variants();

/// Returns the schedule that designs/gemm.design has as its default.
Schedule default_schedule();

/// The kernel that computes each product of a batch. Threads can share one product, by rows of C.
template <class T>
class Products {
 public:
  static constexpr std::uint64_t kGrain = 1 << 20;  // multiply-adds: some tens of microseconds
  static constexpr std::uint64_t kOverhead = 600;
  using Part = std::monostate;

  static std::vector<Variant> variants() { return gemm::variants(); }

  /// Throws unless the shapes of each product agree.
  explicit Products(std::span<const Product<T>> products);

  std::size_t size() const { return all.size(); }
  Shape shape(ItemIndex item) const {
    const Product<T> product = all[item].by_rows();
    const std::uint64_t row = product.c.columns() * std::max<std::uint64_t>(product.depth(), 1);
    return {product.c.rows(), static_cast<std::uint32_t>(std::clamp<std::uint64_t>(row, 1, ~0U))};
  }

  void run(ItemList items, const Schedule& schedule, Counters& counters) const;
  Part run_part(ItemIndex item, std::uint32_t begin, std::uint32_t end, const Schedule& schedule,
                Counters& counters) const;
  void join(ItemIndex /*item*/, std::span<const Part> /*parts*/) const {}

  const std::span<const Product<T>> all;
};

/// Returns the schedule that `multiply` uses if it is given none. If `gpu` is true, the schedule's
/// device may be a GPU.
const Schedule& schedule_for(std::span<const Product<float>> products, bool gpu = false);
const Schedule& schedule_for(std::span<const Product<double>> products, bool gpu = false);

/// Computes C = alpha A B + beta C for each product. A call that throws has written nothing.
Counters multiply(std::span<const Product<float>> products, const Schedule& schedule);
Counters multiply(std::span<const Product<double>> products, const Schedule& schedule);

inline Counters multiply(std::span<const Product<float>> products) {
  return multiply(products, schedule_for(products));
}
inline Counters multiply(std::span<const Product<double>> products) {
  return multiply(products, schedule_for(products));
}

/// The scalar reference, which accumulates in long double.
template <class T>
void multiply_reference(const Product<T>& product) {
  const auto& [a, b, c, alpha, beta] = product;
  for (std::size_t row = 0; row < c.rows(); ++row) {
    for (std::size_t column = 0; column < c.columns(); ++column) {
      long double sum = 0;
      for (std::size_t k = 0; k < product.depth(); ++k) {
        sum += static_cast<long double>(a(row, k)) * b(k, column);
      }
      if (product.depth() > 0) sum *= alpha;
      c(row, column) = static_cast<T>(sum + (beta == 0 ? 0 : beta * c(row, column)));
    }
  }
}

/// Returns a batch's features. The length of a product is the cube root of its multiply-adds.
Features features_of(std::span<const Product<float>> products);
Features features_of(std::span<const Product<double>> products);

}  // namespace weft::gemm
