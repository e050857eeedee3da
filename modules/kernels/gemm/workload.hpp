#pragma once

#include <cstdint>
#include <vector>

#include <weft/kernels/gemm/matrix.hpp>
#include <weft/select/workloads.hpp>

namespace weft::gemm {

/// A batch of products of random row-major matrices. In the uniform family the three dimensions are
/// drawn independently. In the other families they are equal, since an outsized product must be
/// large in all three.
template <class T>
struct RandomProducts {
  Ragged<T> a;
  Ragged<T> b;
  Ragged<T> c;
  std::vector<Product<T>> items;

  RandomProducts(const Lengths& dimensions, std::size_t count, std::uint64_t seed)
      : RandomProducts(dimensions.draw(count, seed),
                       dimensions.draw(count, seed + apart(dimensions)),
                       dimensions.draw(count, seed + 2 * apart(dimensions)), seed) {}

  /// Each C is m by n, and each sum has k terms.
  RandomProducts(std::span<const std::size_t> m, std::span<const std::size_t> n,
                 std::span<const std::size_t> k, std::uint64_t seed) {
    const std::size_t count = m.size();
    const auto matrices = [&](const auto& rows, const auto& columns, std::uint64_t salt) {
      std::vector<std::size_t> sizes(count);
      for (std::size_t i = 0; i < count; ++i) sizes[i] = rows[i] * columns[i];
      return random_batch<T>(sizes, 3 * seed + salt);
    };
    a = matrices(m, k, 0);
    b = matrices(k, n, 1);
    c = matrices(m, n, 2);
    for (std::size_t i = 0; i < count; ++i) {
      items.push_back({Matrix<T>::row_major(a[i], m[i], k[i]),
                       Matrix<T>::row_major(b[i], k[i], n[i]),
                       Matrix<T>::row_major(c[i], m[i], n[i])});
    }
  }

  double operations() const {
    double sum = 0;
    for (const Product<T>& item : items)
      sum += 2.0 * item.c.rows() * item.c.columns() * item.depth();
    return sum;
  }

  RandomProducts(RandomProducts&&) noexcept =
      default;  // a copy's products would point into this one

 private:
  static std::uint64_t apart(const Lengths& dimensions) {
    return dimensions.family == Family::uniform ? 1ULL << 32 : 0;
  }
};

}  // namespace weft::gemm
