// Compares GEMM with cuBLAS, which gets one grouped call with a group for each shape, or
// cublasSgemm for a single product. cuBLAS is column-major, so it computes the transpose of each
// product.
#include <cublas_v2.h>

#include <array>
#include <map>

#include "bench/gpu/ragged.hpp"

namespace weft::bench {
namespace {

void check(cublasStatus_t status) {
  if (status != CUBLAS_STATUS_SUCCESS)
    throw Error("cuBLAS failed: {}", cublasGetStatusString(status));
}

class Groups {
 public:
  Groups(cuda::Stream& stream, std::span<const gemm::Product<float>> products)
      : products_(products) {
    cublasHandle_t handle = nullptr;
    check(cublasCreate(&handle));
    handle_.reset(handle, cublasDestroy);
    check(cublasSetStream(handle, stream.handle()));

    std::map<std::array<int, 3>, std::vector<gemm::Product<float>>> by_shape;
    for (const gemm::Product<float>& product : products) {
      by_shape[{int(product.c.columns()), int(product.c.rows()), int(product.depth())}].push_back(
          product);
    }
    std::vector<const float*> left;
    std::vector<const float*> right;
    std::vector<float*> results;
    for (const auto& [shape, group] : by_shape) {
      m_.push_back(shape[0]);
      n_.push_back(shape[1]);
      k_.push_back(shape[2]);
      sizes_.push_back(int(group.size()));
      for (const gemm::Product<float>& product : group) {
        left.push_back(product.b.data());
        right.push_back(product.a.data());
        results.push_back(product.c.data());
      }
    }
    plain_.assign(sizes_.size(), CUBLAS_OP_N);
    ones_.assign(sizes_.size(), 1);
    zeros_.assign(sizes_.size(), 0);
    left_ = stream.upload(std::span(left));
    right_ = stream.upload(std::span(right));
    results_ = stream.upload(std::span(results));
  }

  void run() const {
    if (products_.size() == 1) {
      const gemm::Product<float>& only = products_.front();
      return check(cublasSgemm(handle_.get(), CUBLAS_OP_N, CUBLAS_OP_N, m_[0], n_[0], k_[0],
                               ones_.data(), only.b.data(), m_[0], only.a.data(), k_[0],
                               zeros_.data(), only.c.data(), m_[0]));
    }
    check(cublasSgemmGroupedBatched(handle_.get(), plain_.data(), plain_.data(), m_.data(),
                                    n_.data(), k_.data(), ones_.data(), left_.data(), m_.data(),
                                    right_.data(), k_.data(), zeros_.data(), results_.data(),
                                    m_.data(), int(sizes_.size()), sizes_.data()));
  }

 private:
  std::span<const gemm::Product<float>> products_;
  std::shared_ptr<cublasContext> handle_;
  std::vector<int> m_, n_, k_, sizes_;
  std::vector<cublasOperation_t> plain_;
  std::vector<float> ones_, zeros_;
  cuda::Array<const float*> left_, right_;
  cuda::Array<float*> results_;
};

Run multiply(cuda::Stream& stream, std::span<const gemm::Product<float>> products) {
  return [groups = std::make_shared<Groups>(stream, products)] { groups->run(); };
}

}  // namespace
}  // namespace weft::bench

int main(int argc, char** argv) {
  using namespace weft::bench;
  return run_benchmarks(argc, argv, [](Scale scale) { measure_gemm(scale, "cuBLAS", multiply); });
}
