// Sort, FFT, GEMM, reduce and scan on NumPy's memory. Each call takes one slice of a batch: the
// whole arrays of values, and the offsets of the slice's items.
#include <nanobind/stl/string_view.h>

#include <algorithm>
#include <complex>
#include <cstring>
#include <numeric>
#include <string_view>
#include <vector>

#include <weft/kernels/fft/gpu.hpp>
#include <weft/kernels/gemm/gpu.hpp>
#include <weft/kernels/segmented/gpu.hpp>
#include <weft/kernels/sort/gpu.hpp>

#include "python/bindings/arrays.hpp"
#include "python/bindings/executor.hpp"

namespace weft::python {
namespace {

void sort_keys(const Executor& executor, const MutableArray& keys, const ConstArray& offsets) {
  dispatch_number(keys, [&]<class K>() {
    const RaggedView<K> batch = ragged_of<K>(keys, offsets);
    executor.run([&] { sort::segments(batch); },
                 [&](auto& stream) { sort::gpu::segments(stream, batch); });
  });
}

template <class K>
void sort_with_words(const Executor& executor, const RaggedView<K>& keys,
                     std::span<std::uint32_t> words) {
  executor.run([&] { sort::segments(keys, words); },
               [&](auto& stream) { sort::gpu::segments(stream, keys, words); });
}

/// Sorts `keys`, whose segments are those of `layout.covered()`. Returns each sorted key's old
/// index.
template <class K>
std::vector<std::uint32_t> sort_with_indexes(const Executor& executor, std::span<K> keys,
                                             const RaggedView<const K>& layout) {
  if (keys.size() > UINT32_MAX) throw Error("a segment must have fewer than 2^32 keys");
  const std::vector<std::size_t> offsets = layout.offsets_from_0();
  std::vector<std::uint32_t> sources(keys.size());
  std::iota(sources.begin(), sources.end(), 0U);
  sort_with_words(executor, RaggedView<K>(keys, offsets), std::span(sources));
  return sources;
}

/// Reorders rows of `width` bytes. A width that is known at compile time makes each copy one move.
void gather_rows(std::span<std::uint8_t> rows, auto width, std::span<const std::uint32_t> sources) {
  const std::vector<std::uint8_t> old(rows.begin(), rows.end());
  for_each_item(sources.size(), [&](std::size_t i) {
    std::memcpy(&rows[i * width], &old[sources[i] * std::size_t{width}], width);
  });
}

/// `values` has a row of bytes for each key.
void sort_pairs(const Executor& executor, const MutableArray& keys, const ConstArray& offsets,
                const MutableArray& values) {
  if (values.ndim() != 2 || values.shape(0) != keys.size()) throw Error("each key needs one value");
  const std::span bytes = span_of<std::uint8_t>(values);
  const std::size_t width = values.shape(1);
  dispatch_number(keys, [&]<class K>() {
    const RaggedView<K> batch = ragged_of<K>(keys, offsets);
    if (width == 4 && reinterpret_cast<std::uintptr_t>(bytes.data()) % 4 == 0) {
      auto* const words = reinterpret_cast<std::uint32_t*>(bytes.data());
      return sort_with_words(executor, batch, {words, keys.size()});
    }
    const std::vector sources = sort_with_indexes<K>(executor, batch.covered(), batch);
    if (sources.empty() || width == 0) return;
    const std::span rows = bytes.subspan(batch.offsets().front() * width, sources.size() * width);
    executor.run([&] {
      width == 8 ? gather_rows(rows, std::integral_constant<std::size_t, 8>{}, sources)
                 : gather_rows(rows, width, sources);
    });
  });
}

void argsort(const Executor& executor, const ConstArray& keys, const ConstArray& offsets,
             const MutableArray& indexes) {
  dispatch_number(keys, [&]<class K>() {
    const RaggedView batch = ragged_of<const K>(keys, offsets);
    const std::span order = ragged_of<std::int64_t>(indexes, offsets).covered();
    std::vector<K> copy(batch.covered().begin(), batch.covered().end());
    const std::vector sources = sort_with_indexes<K>(executor, copy, batch);
    for (std::size_t i = 0; i < order.size(); ++i)
      order[i] = static_cast<std::int64_t>(batch.offsets().front() + sources[i]);
  });
}

/// Calls `visit` with the operator of this name, for the array's type.
void dispatch_operator(const ConstArray& values, std::string_view name, const auto& visit) {
  dispatch_number(values, [&]<class T>() {
    if (name == "sum") return visit(segmented::Sum<T>{}, T{});
    if (name == "min") return visit(segmented::Min<T>{}, T{});
    if (name == "max") return visit(segmented::Max<T>{}, T{});
    throw Error("there is no operator {}", name);
  });
}

void reduce(const Executor& executor, const ConstArray& values, const ConstArray& offsets,
            std::string_view name, const MutableArray& results) {
  dispatch_operator(values, name, [&]<class T>(const auto& op, T /*type*/) {
    const RaggedView batch = ragged_of<const T>(values, offsets);
    const std::span totals = span_of<T>(results);
    executor.run([&] { segmented::reduce(batch, totals, op); },
                 [&](auto& stream) { segmented::gpu::reduce(stream, batch, totals, op); });
  });
}

void scan(const Executor& executor, const ConstArray& values, const ConstArray& offsets,
          std::string_view name, bool exclusive, const MutableArray& results) {
  const auto kind = exclusive ? segmented::Scan::exclusive : segmented::Scan::inclusive;
  dispatch_operator(values, name, [&]<class T>(const auto& op, T /*type*/) {
    const RaggedView batch = ragged_of<const T>(values, offsets);
    const std::span totals = span_of<T>(results);
    executor.run([&] { segmented::scan(batch, totals, kind, op); },
                 [&](auto& stream) { segmented::gpu::scan(stream, batch, totals, kind, op); });
  });
}

/// Calls `transform(fft)` with an Fft on the executor's device. Only the plans of short signals are
/// kept from call to call, which bounds their memory.
template <class T>
void with_fft(const Executor& executor, std::span<const std::size_t> signal_offsets,
              const auto& transform) {
  constexpr std::size_t kMaxKeptLength = 1024;
  const auto is_long = [](std::size_t begin, std::size_t end) {
    return end - begin > kMaxKeptLength;
  };
  const auto on_cpu = [&] {
    static fft::Fft<T> kept;
    fft::Fft<T> own;
    transform(std::ranges::adjacent_find(signal_offsets, is_long) == signal_offsets.end() ? kept
                                                                                          : own);
  };
  executor.run(on_cpu, [&](auto& stream) {
    fft::gpu::Fft<T> on_gpu(stream);
    transform(on_gpu);
  });
}

/// The spectra are complex, and the signals are real or complex.
void fft_forward(const Executor& executor, const ConstArray& signals, const ConstArray& offsets,
                 const MutableArray& spectra, const ConstArray& spectrum_offsets) {
  dispatch<std::complex<float>, std::complex<double>>(spectra, [&]<class Complex>() {
    using Real = typename Complex::value_type;
    with_fft<Real>(executor, sizes_of(offsets), [&](fft::Fft<Real>& fft) {
      dispatch<Real, Complex>(signals, [&]<class Sample>() {
        fft.forward(ragged_of<const Sample>(signals, offsets),
                    ragged_of<Complex>(spectra, spectrum_offsets));
      });
    });
  });
}

void fft_inverse(const Executor& executor, const ConstArray& spectra,
                 const ConstArray& spectrum_offsets, const MutableArray& signals,
                 const ConstArray& offsets) {
  dispatch<std::complex<float>, std::complex<double>>(spectra, [&]<class Complex>() {
    using Real = typename Complex::value_type;
    with_fft<Real>(executor, sizes_of(offsets), [&](fft::Fft<Real>& fft) {
      dispatch<Real, Complex>(signals, [&]<class Sample>() {
        fft.inverse(ragged_of<const Complex>(spectra, spectrum_offsets),
                    ragged_of<Sample>(signals, offsets));
      });
    });
  });
}

/// Removes a row-major matrix from the front of `values`.
template <class T>
gemm::Matrix<T> take_matrix(std::span<T>& values, std::size_t rows, std::size_t columns) {
  const auto matrix = gemm::Matrix<T>::row_major(values, rows, columns);
  values = values.subspan(rows * columns);
  return matrix;
}

/// The matrices lie end to end from the start of each array. `shapes` has m, k and n for each
/// product.
void multiply(const Executor& executor, const ConstArray& a, const ConstArray& b,
              const MutableArray& c, const ConstArray& shapes, double alpha, double beta) {
  dispatch<float, double>(c, [&]<class T>() {
    std::span rest_of_a = span_of<const T>(a);
    std::span rest_of_b = span_of<const T>(b);
    std::span rest_of_c = span_of<T>(c);
    std::vector<gemm::Product<T>> products;
    products.reserve(shapes.size() / 3);
    for (std::span sides = sizes_of(shapes); sides.size() >= 3; sides = sides.subspan(3)) {
      products.push_back({take_matrix(rest_of_a, sides[0], sides[1]),
                          take_matrix(rest_of_b, sides[1], sides[2]),
                          take_matrix(rest_of_c, sides[0], sides[2]), static_cast<T>(alpha),
                          static_cast<T>(beta)});
    }
    executor.run([&] { gemm::multiply(products); },
                 [&](auto& stream) { gemm::gpu::multiply(stream, products); });
  });
}

}  // namespace

void bind_ragged(nb::module_& module) {
  // nanobind would otherwise pass a copy of an array that is not contiguous, and lose the results.
  const auto in = [](const char* name) { return nb::arg(name); };
  const auto out = [](const char* name) { return nb::arg(name).noconvert(); };
  const auto executor = in("executor");
  module.def("sort", sort_keys, executor, out("keys"), in("offsets"), WithoutGil());
  module.def("sort_pairs", sort_pairs, executor, out("keys"), in("offsets"), out("values"),
             WithoutGil());
  module.def("argsort", argsort, executor, in("keys"), in("offsets"), out("indexes"), WithoutGil());
  module.def("reduce", reduce, executor, in("values"), in("offsets"), in("op"), out("results"),
             WithoutGil());
  module.def("scan", scan, executor, in("values"), in("offsets"), in("op"), in("exclusive"),
             out("results"), WithoutGil());
  module.def("fft_forward", fft_forward, executor, in("signals"), in("offsets"), out("spectra"),
             in("spectrum_offsets"), WithoutGil());
  module.def("fft_inverse", fft_inverse, executor, in("spectra"), in("spectrum_offsets"),
             out("signals"), in("offsets"), WithoutGil());
  module.def("gemm", multiply, executor, in("a"), in("b"), out("c"), in("shapes"), in("alpha"),
             in("beta"), WithoutGil());
}

}  // namespace weft::python
