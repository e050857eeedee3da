// The products of gemm.hpp, on a GPU.
#pragma once

#include <weft/cuda/ragged.hpp>
#include <weft/kernels/gemm/gemm.hpp>

namespace weft::gemm::gpu {

/// Multiplies products that are already on the GPU, as are their matrices. Their shapes are not
/// checked. Waits for the stream.
template <class T>
Counters multiply_on_device(cuda::Stream& stream, std::span<const Product<T>> products,
                            const Schedule& schedule = default_schedule());

/// Multiplies matrices that are on the host.
Counters multiply(cuda::Stream& stream, std::span<const Product<float>> products,
                  const Schedule& schedule = default_schedule());
Counters multiply(cuda::Stream& stream, std::span<const Product<double>> products,
                  const Schedule& schedule = default_schedule());

/// Uploads copies of products to the GPU. Each matrix is stored in row-major order, with no padding
/// between its rows.
template <class T>
class Copies {
 public:
  Copies(cuda::Stream& stream, std::span<const Product<T>> products);

  std::span<const Product<T>> on_device() const { return sent_.view(); }
  const std::vector<Product<T>>& as_sent() const { return moved_; }

  /// Copies each result from the GPU into the C of the original product.
  void download() const;

 private:
  cuda::Stream& stream_;
  std::span<const Product<T>> originals_;
  cuda::Array<T> factors_;
  cuda::Array<T> results_;
  std::vector<Product<T>> moved_;
  cuda::Array<Product<T>> sent_;
};

}  // namespace weft::gemm::gpu
