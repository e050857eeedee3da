// Solves small positive definite systems. An n by n matrix is stored in row-major order, and only
// its lower triangle is used.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <numeric>
#include <span>

namespace weft::cholesky {

inline double dot(std::span<const double> a, const double* b) {
  return std::transform_reduce(a.begin(), a.end(), b, 0.0);
}

/// Replaces A with the L of A = L L'.
inline void factor(std::span<double> matrix, std::size_t side) {
  for (std::size_t i = 0; i < side; ++i) {
    const std::span<double> row = matrix.subspan(i * side, side);
    for (std::size_t j = 0; j < i; ++j)
      row[j] = (row[j] - dot(row.first(j), &matrix[j * side])) / matrix[j * side + j];
    row[i] = std::sqrt(std::max(row[i] - dot(row.first(i), row.data()), 1e-12));
  }
}

/// Replaces b with the x of L x = b.
inline void solve(std::span<const double> root, std::span<double> values) {
  const std::size_t side = values.size();
  for (std::size_t i = 0; i < side; ++i)
    values[i] = (values[i] - dot(values.first(i), &root[i * side])) / root[i * side + i];
}

}  // namespace weft::cholesky
