// gemm.hpp on a GPU.
#pragma once

#include <weft/cuda/ragged.hpp>
#include <weft/kernels/gemm/gemm.hpp>

namespace weft::gemm::gpu {

/// The products and their matrices are all there already, and their shapes are trusted. It waits.
template <class T>
Counters multiply_on_device(cuda::Stream& stream, std::span<const Product<T>> products,
                            const Schedule& schedule = default_schedule());

/// Of matrices on the host.
Counters multiply(cuda::Stream& stream, std::span<const Product<float>> products,
                  const Schedule& schedule = default_schedule());
Counters multiply(cuda::Stream& stream, std::span<const Product<double>> products,
                  const Schedule& schedule = default_schedule());

/// Copies of products on the GPU. Their matrices are packed by rows, without what lay between.
template <class T>
class Copies {
 public:
  Copies(cuda::Stream& stream, std::span<const Product<T>> products);

  std::span<const Product<T>> on_device() const { return sent_.view(); }
  const std::vector<Product<T>>& as_sent() const { return moved_; }

  /// Writes each C of the originals.
  void bring_back() const;

 private:
  cuda::Stream& stream_;
  std::span<const Product<T>> originals_;
  cuda::Array<T> factors_;
  cuda::Array<T> results_;
  std::vector<Product<T>> moved_;
  cuda::Array<Product<T>> sent_;
};

}  // namespace weft::gemm::gpu
