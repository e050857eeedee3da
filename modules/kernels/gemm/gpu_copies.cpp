// Brings products to the GPU, and their results back, as many at a time as its memory allows.
#include <weft/kernels/gemm/gpu.hpp>

namespace weft::gemm::gpu {
namespace {

template <class T>
std::size_t size_of(const Matrix<T>& matrix) {
  return std::size_t{matrix.rows()} * matrix.columns();
}

template <class T, class Visit>
void for_each_value(const Matrix<T>& matrix, Visit visit) {
  for (std::size_t row = 0; row < matrix.rows(); ++row) {
    for (std::size_t column = 0; column < matrix.columns(); ++column) visit(matrix(row, column));
  }
}

template <class T>
Counters multiply_all(cuda::Stream& stream, std::span<const Product<T>> products,
                      const Schedule& schedule) {
  const Products<T> checked(products);
  const auto bytes_of = [&](std::size_t item) {
    const Product<T>& product = checked.all[item];
    return sizeof product +
           sizeof(T) * (size_of(product.a) + size_of(product.b) + size_of(product.c));
  };
  return cuda::in_portions(
      stream, products.size(), bytes_of, [&](std::size_t first, std::size_t count) {
        const Copies<T> copies(stream, products.subspan(first, count));
        const Counters counters = multiply_on_device(stream, copies.on_device(), schedule);
        copies.download();
        return counters;
      });
}

}  // namespace

template <class T>
Copies<T>::Copies(cuda::Stream& stream, std::span<const Product<T>> products)
    : stream_(stream), originals_(products) {
  std::vector<T> factors;
  std::vector<T> results;
  for (const Product<T>& product : products) {
    for (const Matrix<const T>& factor : {product.a, product.b}) {
      for_each_value(factor,
                     [&](const T& value) { factors.push_back(product.alpha == 0 ? 0 : value); });
    }
    for_each_value(product.c,
                   [&](const T& value) { results.push_back(product.beta == 0 ? 0 : value); });
  }
  factors_ = stream.upload(std::span(factors));
  results_ = stream.upload(std::span(results));

  const auto take = []<class Value>(std::span<Value>& rest, const Matrix<Value>& like) {
    return Matrix<Value>::row_major(std::exchange(rest, rest.subspan(size_of(like))), like.rows(),
                                    like.columns());
  };
  std::span<const T> more_factors = factors_.view();
  std::span<T> more_results = results_.span();
  for (const auto& [a, b, c, alpha, beta] : products) {
    moved_.push_back(
        {take(more_factors, a), take(more_factors, b), take(more_results, c), alpha, beta});
  }
  sent_ = stream.upload(std::span(moved_));
}

template <class T>
void Copies<T>::download() const {
  const std::vector<T> results = stream_.download(results_);
  auto next = results.begin();
  for (const Product<T>& product : originals_) {
    for_each_value(product.c, [&](T& value) { value = *next++; });
  }
}

template class Copies<float>;
template class Copies<double>;

Counters multiply(cuda::Stream& stream, std::span<const Product<float>> products,
                  const Schedule& schedule) {
  return multiply_all(stream, products, schedule);
}
Counters multiply(cuda::Stream& stream, std::span<const Product<double>> products,
                  const Schedule& schedule) {
  return multiply_all(stream, products, schedule);
}

}  // namespace weft::gemm::gpu
