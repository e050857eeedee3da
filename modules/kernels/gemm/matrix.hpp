#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>

#include <weft/core/error.hpp>

namespace weft::gemm {

/// A view of a matrix in the caller's memory. Either its rows or its columns are contiguous.
template <class T>
class Matrix {
 public:
  Matrix() = default;

  /// `leading` is the distance between the starts of consecutive rows; 0 means `columns`. Throws if
  /// the rows overlap, or run past the end of `values`.
  static Matrix row_major(std::span<T> values, std::size_t rows, std::size_t columns,
                          std::size_t leading = 0) {
    constexpr std::size_t kMaxDimension = std::numeric_limits<std::int32_t>::max();
    if (leading == 0) leading = columns;
    if (rows > kMaxDimension || columns > kMaxDimension || leading > kMaxDimension) {
      throw Error("a matrix's dimensions are at most {}", kMaxDimension);
    }
    if (leading < columns) {
      throw Error("the leading dimension is {}, but must be at least {}", leading, columns);
    }
    const Matrix matrix(values.data(), std::uint32_t(rows), std::uint32_t(columns),
                        std::uint32_t(leading), 1);
    if (matrix.extent() > values.size()) {
      throw Error("the matrix spans {} values, but there are {}", matrix.extent(), values.size());
    }
    return matrix;
  }

  static Matrix column_major(std::span<T> values, std::size_t rows, std::size_t columns,
                             std::size_t leading = 0) {
    return row_major(values, columns, rows, leading).transposed();
  }

  template <class Writable>
    requires(std::same_as<const Writable, T>)
  constexpr Matrix(const Matrix<Writable>& other)
      : Matrix(other.data_, other.rows_, other.columns_, other.row_stride_, other.column_stride_) {}

  constexpr Matrix transposed() const {
    return {data_, columns_, rows_, column_stride_, row_stride_};
  }

  /// Returns a submatrix. It must lie within the matrix, which is not checked.
  constexpr Matrix block(std::size_t row, std::size_t column, std::size_t rows,
                         std::size_t columns) const {
    return {extent() == 0 ? data_ : &(*this)(row, column), std::uint32_t(rows),
            std::uint32_t(columns), row_stride_, column_stride_};
  }

  constexpr T& operator()(std::size_t row, std::size_t column) const {
    return data_[row * row_stride_ + column * column_stride_];
  }
  constexpr T* data() const { return data_; }
  constexpr std::uint32_t rows() const { return rows_; }
  constexpr std::uint32_t columns() const { return columns_; }
  constexpr std::size_t row_stride() const { return row_stride_; }
  constexpr std::size_t column_stride() const { return column_stride_; }
  constexpr bool has_contiguous_rows() const { return column_stride_ == 1; }

  /// The number of values from the matrix's first to its last, including padding between rows.
  constexpr std::size_t extent() const {
    if (rows_ == 0 || columns_ == 0) return 0;
    return (rows_ - 1) * row_stride() + (columns_ - 1) * column_stride() + 1;
  }

 private:
  friend Matrix<const T>;

  constexpr Matrix(T* data, std::uint32_t rows, std::uint32_t columns, std::uint32_t row_stride,
                   std::uint32_t column_stride)
      : data_(data),
        rows_(rows),
        columns_(columns),
        row_stride_(row_stride),
        column_stride_(column_stride) {}

  T* data_ = nullptr;
  std::uint32_t rows_ = 0;
  std::uint32_t columns_ = 0;
  std::uint32_t row_stride_ = 0;
  std::uint32_t column_stride_ = 1;
};

/// C = alpha A B + beta C. As in BLAS, C is not read if beta is 0, A and B are not read if alpha is
/// 0, and C must not overlap any other matrix of the batch.
template <std::floating_point T>
struct Product {
  Matrix<const T> a;
  Matrix<const T> b;
  Matrix<T> c;
  T alpha = 1;
  T beta = 0;

  /// Returns the same product, transposed if need be so that the rows of C are contiguous.
  constexpr Product by_rows() const {
    if (c.has_contiguous_rows()) return *this;
    return {b.transposed(), a.transposed(), c.transposed(), alpha, beta};
  }

  constexpr std::uint32_t depth() const { return alpha == 0 ? 0 : a.columns(); }
};

}  // namespace weft::gemm
