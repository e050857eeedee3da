#include "bench/gpu/ragged.hpp"

#include <weft/kernels/fft/gpu.hpp>
#include <weft/kernels/gemm/gpu.hpp>
#include <weft/kernels/gemm/workload.hpp>
#include <weft/kernels/segmented/gpu.hpp>
#include <weft/kernels/sort/gpu.hpp>

#include "bench/ragged_cases.hpp"

namespace weft::bench {
namespace {

/// Resizes a CPU benchmark's batch: larger to fill a GPU, or tiny for --small.
Case scaled(Case batch, Scale scale) {
  if (batch.items > 1) batch.items = scale.full ? 8 * batch.items : 4;
  if (!scale.full && !batch.powers_of_two) batch.lengths = {batch.lengths.family, 2, 20};
  return batch;
}

template <class T>
bool agree(std::span<const T> got, std::span<const T> expected) {
  return std::ranges::equal(got, expected, [](T a, T b) {
    if constexpr (std::integral<T>)
      return a == b;
    else
      return std::abs(a - b) <= 1e-2F + 1e-4F * std::abs(b);
  });
}

struct Contest {
  Scale scale;
  const Case& batch;
  std::string_view unit;
  double work;
  cuda::Stream& stream;

  /// Returns billions of units of work per second, after one run to warm up.
  double rate(
      const Run& run, const std::function<bool()>& is_right, const Run& reset = [] {}) const {
    const auto once = [&] {
      reset();
      stream.wait();
      return Scale{.full = false}.time([&] {
        run();
        stream.wait();
      });
    };
    once();
    const double seconds = scale.median_of(once);
    if (!is_right()) throw Error("{}: a wrong answer", batch.name);
    return work / 1e9 / seconds;
  }

  /// Returns the rate of a run that writes to a separate output array, which must equal `expected`.
  template <class T>
  double rate(std::span<const T> expected, const std::function<Run(T*)>& prepare) const {
    const cuda::Array<T> output = stream.zeros<T>(expected.size());
    return rate(prepare(output.data()),
                [&] { return agree<T>(stream.download(output), expected); });
  }

  template <class T>
  void report(double ours, std::string_view name, const SegmentsPeer<T>& peer,
              const Ragged<T>& input, std::span<const T> expected) const {
    if (!peer) return;
    const auto sent = cuda::upload(stream, input.view());
    report(ours, name, rate<T>(expected, [&](T* output) {
             return peer(stream, sent.view(), input.view().offsets(), output);
           }));
  }

  void report(double ours, std::string_view name, double theirs) const {
    const bool skewed = batch.lengths.family == Family::power_law;
    print_row(batch.name, unit, ours, name, theirs, skewed ? "target 1.5" : "");
  }
};

}  // namespace

void measure_sort(Scale scale, std::string_view name, const SegmentsPeer<std::uint32_t>& peer) {
  cuda::Stream stream;
  for (const Case& batch : kSortCases) {
    const auto keys = random_batch<std::uint32_t>(scaled(batch, scale).draw(), 1);
    auto sorted = keys;
    sort::segments(sorted.view());
    const Contest contest{scale, batch, "Gkeys/s", double(keys.values().size()), stream};
    cuda::RaggedArray<std::uint32_t> sent;
    const double ours = contest.rate(
        [&] { sort::gpu::segments(stream, sent.span()); },
        [&] { return agree<std::uint32_t>(stream.download(sent.values), sorted.values()); },
        [&] { sent = cuda::upload(stream, keys.view()); });
    contest.report<std::uint32_t>(ours, name, peer, keys, sorted.values());
  }
}

void measure_reduce(Scale scale, std::string_view name, const SegmentsPeer<float>& peer) {
  cuda::Stream stream;
  const auto values = random_batch<float>(scaled(kReduceCase, scale).draw(), 1);
  std::vector<float> totals(values.size());
  segmented::reduce(values.view(), totals);
  const Contest contest{scale, kReduceCase, "Gvalues/s", double(values.values().size()), stream};
  const auto sent = cuda::upload(stream, values.view());
  const double ours = contest.rate<float>(totals, [&](float* output) {
    return [&, output] {
      segmented::gpu::OnDevice<float, segmented::Sum<float>>::reduce(
          stream, sent.view(), output, {}, segmented::default_schedule());
    };
  });
  contest.report<float>(ours, name, peer, values, totals);
}

void measure_fft(Scale scale, std::string_view name,
                 const SegmentsPeer<std::complex<float>>& peer) {
  using Value = std::complex<float>;
  cuda::Stream stream;
  for (const Case& batch : kFftCases) {
    std::vector<std::size_t> lengths = scaled(batch, scale).draw();
    std::ranges::sort(lengths);  // so the peer needs only one call for each length
    const auto signals = random_batch<Value>(lengths, 1);
    Ragged<Value> spectra(lengths);
    fft::Plans<float> plans;
    const fft::Transforms<float> all(signals.view(), spectra.view(), fft::Direction::forward,
                                     plans);
    execute(all, fft::default_schedule());
    const Contest contest{scale, batch, "GFLOP/s", fft_operations(lengths), stream};
    const auto sent = stream.upload(all.in.numbers);
    const fft::gpu::Program<float> program(stream, all, 0, all.size(), fft::default_schedule());
    const double ours = contest.rate<Value>(spectra.values(), [&](Value* output) {
      return [&, output] { program.run(sent.data(), reinterpret_cast<float*>(output)); };
    });
    contest.report<Value>(ours, name, peer, signals, spectra.values());
  }
}

void measure_gemm(Scale scale, std::string_view name, const ProductsPeer& peer) {
  cuda::Stream stream;
  for (const Case& batch : kGemmCases) {
    const Case sized = scaled(batch, scale);
    const gemm::RandomProducts<float> workload(sized.lengths, sized.items, 1);
    gemm::multiply(workload.items);
    const Ragged<float> expected = workload.c;
    const Contest contest{scale, batch, "GFLOP/s", workload.operations(), stream};
    const auto rate = [&](const auto& prepare) {
      const gemm::gpu::Copies<float> copies(stream, workload.items);
      return contest.rate(prepare(copies), [&] {
        copies.download();
        return agree(workload.c.values(), expected.values());
      });
    };
    const double ours = rate([&](const auto& copies) {
      return [&] { gemm::gpu::multiply_on_device(stream, copies.on_device()); };
    });
    if (!peer) continue;
    contest.report(ours, name,
                   rate([&](const auto& copies) { return peer(stream, copies.as_sent()); }));
  }
}

}  // namespace weft::bench
