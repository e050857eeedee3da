// Measures kernels on data that is already on the GPU, against the CPU with all its threads.
#include <array>
#include <cmath>
#include <complex>
#include <random>
#include <string>

#include <weft/core/ragged.hpp>
#include <weft/cpu/execute.hpp>
#include <weft/cuda/execute.hpp>
#include <weft/kernels/smith_waterman/gpu/align.hpp>
#include <weft/kernels/smith_waterman/gpu/scan.hpp>
#include <weft/kernels/smith_waterman/smith_waterman.hpp>
#include <weft/kernels/write_once/escape_time.hpp>

#include "bench/gpu/table.hpp"
#include "support/random.hpp"

namespace weft::bench {
namespace {

using testing::Random;

/// Sequences, and the pairs of them to align, as indexes into `sequences`.
struct Workload {
  sw::Options options;
  Ragged<sw::Symbol> sequences;
  std::vector<std::pair<std::size_t, std::size_t>> pairs;

  std::size_t add(const std::string& text) {
    sequences.push_back(options.scoring.encode(text));
    return sequences.size() - 1;
  }

  /// Returns every `stride`th pair, pointing into `copy`, which is a copy of the sequences'
  /// symbols.
  std::vector<sw::Pair> pairs_in(const sw::Symbol* copy, std::size_t stride) const {
    const auto moved = [&](std::size_t i) {
      return sw::Sequence(copy + (sequences[i].data() - sequences[0].data()), sequences[i].size());
    };
    std::vector<sw::Pair> result;
    for (std::size_t i = 0; i < pairs.size(); i += stride)
      result.push_back({moved(pairs[i].first), moved(pairs[i].second)});
    return result;
  }
};

double billions_of_cells(const std::vector<sw::Pair>& pairs) {
  double cells = 0;
  for (const sw::Pair& pair : pairs)
    cells += static_cast<double>(pair.query.size() * pair.target.size());
  return cells / 1e9;
}

/// Prints and returns the GPU's rate in GCUPS. The CPU aligns only a sample of the pairs, which
/// also checks the GPU's scores.
double measure(Scale scale, std::string_view name, const Workload& workload,
               std::string_view note = "") {
  const std::size_t stride = scale.pick(17, 1);
  const std::vector<sw::Pair> sample = workload.pairs_in(workload.sequences[0].data(), stride);
  std::vector<sw::Alignment> expected;
  const double on_cpu = scale.time([&] { expected = sw::align(sample, workload.options); });

  cuda::Stream stream;
  const auto symbols = stream.upload(workload.sequences.view().values());
  const std::vector<sw::Pair> all = workload.pairs_in(symbols.data(), 1);
  const auto pairs = stream.upload(std::span(all));
  sw::gpu::DeviceAlignments findings;
  const double on_gpu =
      scale.time([&] { findings = sw::gpu::find(stream, pairs.view(), workload.options, {}); });
  const std::vector<sw::gpu::DeviceAlignment> found = stream.download(findings.alignments);
  for (std::size_t i = 0; i < expected.size(); ++i) {
    if (found[i * stride].score != expected[i].score) throw Error("{}: a wrong score", name);
  }
  const double rate = billions_of_cells(all) / on_gpu;
  print_row(name, "GCUPS", rate, "CPU", billions_of_cells(sample) / on_cpu,
            fmt::format("occupancy {:.2f}{}", findings.counters.occupancy(), note));
  return rate;
}

constexpr std::array kProteinQueryLengths{144, 222, 375, 567, 850, 1000, 2005, 3564};

/// Random proteins: targets whose lengths are log-normal with a median of 300, and then queries.
Workload proteins(int targets, Random& random) {
  constexpr const char* kLetters = "ARNDCQEGHILKMFPSTWYV";
  Workload workload{{.scoring = sw::Scoring::protein()}};
  std::mt19937 engine(random.between(0, 1000));
  std::lognormal_distribution<double> lengths(std::log(300), 0.65);
  for (int i = 0; i < targets; ++i)
    workload.add(random.text(static_cast<int>(lengths(engine)) + 1, kLetters));
  for (const int length : kProteinQueryLengths) {
    const std::size_t query = workload.add(random.text(length, kLetters));
    for (int target = 0; target < targets; ++target) workload.pairs.emplace_back(query, target);
  }
  return workload;
}

/// Prints the GPU's rate for a scan of `proteins`. The CPU scans only the first targets, which also
/// checks the GPU's scores.
void measure_scan(Scale scale, std::string_view name, sw::ScanKind kind, const Workload& workload,
                  int goal) {
  const RaggedView<const sw::Symbol> all = workload.sequences.view();
  const std::size_t count = all.size() - kProteinQueryLengths.size();
  const RaggedView queries(all.values(), all.offsets().subspan(count));
  const RaggedView sample(all.values(), all.offsets().first(count / scale.pick(17, 1) + 1));
  const sw::Scoring& scoring = workload.options.scoring;
  std::vector<sw::ScanScore> expected(queries.size() * sample.size());
  const double on_cpu =
      scale.time([&] { execute(sw::Scan({scoring, kind, queries, sample, expected})); });

  cuda::Stream stream;
  const auto symbols = stream.upload(all.values());
  const auto offsets = stream.upload(all.offsets().first(count + 1));
  cuda::Array<sw::ScanScore> scores;
  Counters counters;
  const double on_gpu = scale.time([&] {
    scores = sw::gpu::scan(stream, scoring, kind, queries, {symbols.view(), offsets.view()}, {},
                           counters);
    stream.wait();
  });
  const std::vector<sw::ScanScore> found = stream.download(scores);
  for (std::size_t i = 0; i < expected.size(); ++i) {
    if (found[i / sample.size() * count + i % sample.size()] != expected[i])
      throw Error("{}: a wrong score", name);
  }
  const auto rate = [&](std::size_t targets, double seconds) {
    return static_cast<double>(queries.covered().size() * all.offsets()[targets]) / 1e9 / seconds;
  };
  print_row(name, "GCUPS", rate(count, on_gpu), "CPU", rate(sample.size(), on_cpu),
            fmt::format("occupancy {:.2f}; target {} on an H100", counters.occupancy(), goal));
}

Workload reads_and_windows(Scale scale, Random& random) {
  Workload workload;
  for (int i = 0; i < scale.pick(1 << 20, 8); ++i) {
    const std::string target = random.text(220);
    const std::size_t query =
        workload.add(random.mutate(target.substr(35), 0.03, 0.003).substr(0, 150));
    workload.pairs.emplace_back(query, workload.add(target));
  }
  return workload;
}

Workload scan(Scale scale, Random& random) {
  Workload workload;
  const int windows = scale.pick(1024, 2);
  for (int i = 0; i < windows; ++i) workload.add(random.text(4096));
  for (int i = 0; i < scale.pick(512, 1); ++i) {
    const std::size_t query = workload.add(random.text(150));
    for (int window = 0; window < windows; ++window) workload.pairs.emplace_back(query, window);
  }
  return workload;
}

void measure_compaction(Scale scale, Random& random) {
  constexpr std::uint32_t kLimit = 1000;
  std::vector<std::complex<float>> points(scale.pick(1 << 23, 16));
  for (auto& c : points)
    c = std::complex<double>(3 * random.unit() - 2, 2.5 * random.unit() - 1.25);
  std::vector<std::uint32_t> expected(points.size());
  const auto steps =
      static_cast<double>(execute(EscapeTime(points, expected, kLimit)).useful_lane_steps);

  cuda::Stream stream;
  const auto sent = stream.upload(std::span(points));
  const auto rate_of = [&](const Compaction& compaction) {
    const auto counts = stream.zeros<std::uint32_t>(points.size());
    const double seconds = scale.time([&] {
      cuda::run(stream, EscapeTime(sent.view(), counts.span(), kLimit), {.compaction = compaction});
    });
    if (stream.download(counts) != expected) throw Error("escape time: a wrong count");
    return steps / 1e9 / seconds;
  };
  const double masked = rate_of(compaction::None{});
  print_row("escape time: refill", "G steps/s", rate_of(compaction::Refill{}), "none", masked);
  print_row("escape time: repack", "G steps/s", rate_of(compaction::Repack{}), "none", masked);
}

}  // namespace

double measure_kernels(Scale scale) {
  Random random(1);
  measure(scale, "protein scores", proteins(scale.pick(200'000, 2), random),
          "; target 5700 on an H100");
  const Workload database = proteins(scale.pick(486'000, 2), random);  // as large as Swiss-Prot
  measure_scan(scale, "protein scan: gapped", sw::ScanKind::gapped, database, 5800);
  measure_scan(scale, "protein scan: gapless", sw::ScanKind::gapless, database, 15'000);
  Workload reads = reads_and_windows(scale, random);
  measure(scale, "150x220 scores", reads, "; target 3000 on an H100");
  reads.options.output = sw::Output::cigar;
  measure(scale, "150x220 CIGARs", reads);
  measure_compaction(scale, random);
  return measure(scale, "150x4096 scores", scan(scale, random));
}

}  // namespace weft::bench
