// C = A B for row-major floats. LIBXSMM has generated a kernel for each product beforehand.
#include <cblas.h>
#include <libxsmm.h>

#include <weft/kernels/gemm/gemm.hpp>
#include <weft/kernels/gemm/workload.hpp>

#include "bench/kernels/contest.hpp"
#include "bench/ragged_cases.hpp"

namespace weft::bench {
namespace {

struct Batch : gemm::RandomProducts<float> {
  explicit Batch(const Case& batch) : RandomProducts(batch.lengths, batch.items, 1) {}

  /// Checks the last row of each product.
  bool is_right() const {
    return std::ranges::all_of(items, [](gemm::Product<float> product) {
      const std::size_t last = product.c.rows() - 1;
      const float* got = &product.c(last, 0);
      std::vector<float> row(product.c.columns());
      product.a = product.a.block(last, 0, 1, product.a.columns());
      product.c = gemm::Matrix<float>::row_major(row, 1, row.size());
      gemm::multiply_reference(product);
      return std::ranges::all_of(row, [&](float value) { return std::abs(value - *got++) < 1e-3; });
    });
  }
};

struct Ours : Batch {
  using Batch::Batch;

  Counters run() const { return gemm::multiply(items); }
};

struct OpenBlas : Batch {
  using Batch::Batch;

  Counters run() const {
    for (const gemm::Product<float>& product : items) {
      const auto [m, n, k] =
          std::array{int(product.c.rows()), int(product.c.columns()), int(product.depth())};
      cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, m, n, k, 1, product.a.data(), k,
                  product.b.data(), n, 0, product.c.data(), n);
    }
    return {};
  }
};

/// LIBXSMM's matrices are column-major, so it computes the transpose of each product.
struct Xsmm : Batch {
  struct Call {
    libxsmm_smmfunction kernel;
    const float* a;
    const float* b;
    float* c;
  };
  std::vector<Call> calls;

  explicit Xsmm(const Case& batch) : Batch(batch) {
    const int prefetch = LIBXSMM_PREFETCH_NONE;
    for (const gemm::Product<float>& p : items) {
      const auto kernel =
          libxsmm_smmdispatch(int(p.c.columns()), int(p.c.rows()), int(p.depth()), nullptr, nullptr,
                              nullptr, &p.alpha, &p.beta, nullptr, &prefetch);
      if (kernel == nullptr) throw Error("LIBXSMM has no kernel for a product");
      calls.push_back({kernel, p.b.data(), p.a.data(), p.c.data()});
    }
  }

  Counters run() const {
    for (const Call& call : calls) call.kernel(call.a, call.b, call.c);
    return {};
  }
};

void enter_against_peers(const Case& batch) {
  const double work = Batch(batch).operations();
  enter_lazily<Ours>({batch.name, "weft", "GFLOP/s", work}, batch);
  const std::string blas = fmt::format("peer OpenBLAS {}", openblas_get_corename());
  enter_lazily<OpenBlas>({batch.name, blas, "GFLOP/s", work}, batch);
  if (batch.items > 1) enter_lazily<Xsmm>({batch.name, "peer LIBXSMM", "GFLOP/s", work}, batch);
}

bool enter_all() {
  openblas_set_num_threads(1);
  for (const Case& batch : kGemmCases) enter_against_peers(batch);
  enter_against_peers(kLargeGemmCase);
  return true;
}

[[maybe_unused]] const bool kEntered = enter_all();

}  // namespace
}  // namespace weft::bench
