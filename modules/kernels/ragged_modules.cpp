#include <weft/kernels/ragged_modules.hpp>

#include <algorithm>
#include <numeric>

#include <weft/kernels/fft/fft.hpp>
#include <weft/kernels/fft/reference.hpp>
#include <weft/kernels/gemm/gemm.hpp>
#include <weft/kernels/gemm/workload.hpp>
#include <weft/kernels/ragged_workloads.hpp>
#include <weft/kernels/segmented/segmented.hpp>
#include <weft/kernels/sort/sort.hpp>
#include <weft/pipeline/kernel_module.hpp>

namespace weft::detail {
namespace {

using Word = std::uint32_t;
using Value = std::complex<float>;

constexpr LengthDistributions kOfKeys{{64, 4096, 256, 1 << 15}, 4, 1, 1 << 20};
constexpr LengthDistributions kOfSignals{{64, 256, 128, 1 << 11}, 3, 1, 1 << 18};
constexpr LengthDistributions kOfFactors{{16, 64, 24, 96}, 2, 3, 1 << 25};

/// Integers must be equal. Floats may differ by a small fraction of the item's norm, or of 1 if the
/// norm is smaller, since the inputs are of about that size.
template <class T>
bool are_close(std::span<const T> got, std::span<const T> expected) {
  if constexpr (std::integral<T>) {
    return std::ranges::equal(got, expected);
  } else {
    if (got.size() != expected.size()) return false;
    double error = 0;
    double norm = 1;
    for (std::size_t i = 0; i < got.size(); ++i) {
      error += std::norm(got[i] - expected[i]);
      norm += std::norm(expected[i]);
    }
    return error <= 1e-10 * norm;
  }
}

template <class T, class Out, auto kVariants>
struct OnSegments : Items<std::span<const T>, Out> {
  using Batch = typename OnSegments::Workload;
  static constexpr LengthDistributions kDistributions = std::integral<T> ? kOfKeys : kOfSignals;

  static std::vector<Variant> variants() { return kVariants(); }
  static std::vector<SampleSpec> suite() { return kDistributions.suite(); }
  static Batch load(const std::string& file) {
    return {random_batch<T>(kDistributions.read(file)[0], 1)};
  }

  static Batch generate(std::size_t size, std::uint64_t seed) {
    Batch batch{random_batch<T>(kDistributions.draw(size, seed), seed)};
    if constexpr (std::integral<T>) {
      for (T& key : batch.items.values()) key &= LengthDistributions::is_coarse(seed) ? 0xFF : ~T{};
    }
    return batch;
  }

  static Features features_of(const Batch& batch) {
    if constexpr (std::integral<T>) {
      if (kVariants == sort::variants) return sort::features_of(batch.items.view());
    }
    return weft::features_of(batch.items);
  }

  static bool agree(Out got, Out expected) {
    if constexpr (std::integral<Out>) {
      return got == expected;
    } else {
      return are_close(got, expected);
    }
  }
};

struct OnFactors {
  using Input = Factors;
  using Output = std::span<const float>;
  using Context = NoContext;

  struct Workload {
    gemm::RandomProducts<float> matrices;
    std::vector<Factors> items;
    NoContext context;
  };

  static std::vector<Variant> variants() { return gemm::variants(); }

  static std::vector<SampleSpec> suite() { return kOfFactors.suite(); }
  static Features features_of(const Workload& all) { return gemm::features_of(all.matrices.items); }

  static Workload generate(std::size_t size, std::uint64_t seed) {
    if (!LengthDistributions::is_coarse(seed)) return of({kOfFactors.lengths(seed), size, seed});
    const std::vector<std::size_t> sides = kOfFactors.draw(size, seed);
    return of({sides, sides, sides, seed});
  }

  static Workload load(const std::string& file) {
    const auto sides = kOfFactors.read(file);
    return of({sides[0], sides[1], sides[2], 1});
  }

  static Workload of(gemm::RandomProducts<float> matrices) {
    Workload workload{std::move(matrices)};
    for (const auto& product : workload.matrices.items)
      workload.items.push_back({product.a, product.b});
    return workload;
  }

  static bool agree(Output got, Output expected) { return are_close(got, expected); }
};

/// Runs a scalar reference, `kChange`, on each item in place.
template <class T, void kChange(std::span<T>)>
struct ScalarReference {
  Counters operator()(const RaggedView<T>& batch, const Schedule& /*schedule*/) const {
    for (std::size_t i = 0; i < batch.size(); ++i) kChange(batch[i]);
    return {};
  }
};

void sort_plainly(std::span<Word> keys) { std::ranges::sort(keys); }
void scan_plainly(std::span<Word> values) {
  std::partial_sum(values.begin(), values.end(), values.begin());
}
void transform_plainly(std::span<Value> values) {
  const std::vector<fft::Precise> signal(values.begin(), values.end());
  std::ranges::transform(fft::precise_transform(signal), values.begin(),
                         [](fft::Precise value) { return Value(value); });
}

struct Sort {
  Counters operator()(const RaggedView<Word>& keys, const Schedule& schedule) const {
    return sort::segments(keys, schedule);
  }
};

struct Transform {
  Counters operator()(const RaggedView<Value>& signals, const Schedule& schedule) {
    return execute(fft::Transforms<float>(signals, signals, fft::Direction::forward, plans),
                   schedule);
  }
  fft::Plans<float> plans;
};

struct ScanSums {
  Counters operator()(const RaggedView<Word>& values, const Schedule& schedule) const {
    return segmented::scan(values, values.values(), segmented::Scan::inclusive, {}, schedule);
  }
};

template <bool kUseReference>
struct Reduce {
  Counters operator()(const RaggedView<Word>& values, std::span<Word> totals,
                      const Schedule& schedule) const {
    if (!kUseReference) return segmented::reduce(values, totals, {}, schedule);
    for (std::size_t i = 0; i < totals.size(); ++i) {
      totals[i] = std::accumulate(values[i].begin(), values[i].end(), Word{0});
    }
    return {};
  }
};

template <bool kUseReference>
struct Multiply {
  Counters operator()(std::span<const gemm::Product<float>> products,
                      const Schedule& schedule) const {
    if (!kUseReference) return gemm::multiply(products, schedule);
    std::ranges::for_each(gemm::Products(products).all, gemm::multiply_reference<float>);
    return {};
  }
};

template <class T, auto kVariants, class Device, void kReference(std::span<T>)>
KernelEntry in_place_entry() {
  return kernel_entry<OnSegments<T, std::span<const T>, kVariants>, InPlaceRunner<T, Device>,
                      InPlaceRunner<T, ScalarReference<T, kReference>>>();
}

}  // namespace

void add_ragged_kernels(Registry& registry) {
  registry.add("sort", in_place_entry<Word, sort::variants, Sort, sort_plainly>())
      .add("fft", in_place_entry<Value, fft::variants, Transform, transform_plainly>())
      .add("scan", in_place_entry<Word, segmented::variants, ScanSums, scan_plainly>())
      .add("reduce",
           kernel_entry<OnSegments<Word, Word, segmented::variants>,
                        ReduceRunner<Word, Reduce<false>>, ReduceRunner<Word, Reduce<true>>>())
      .add("gemm",
           kernel_entry<OnFactors, GemmRunner<Multiply<false>>, GemmRunner<Multiply<true>>>());
}

}  // namespace weft::detail
