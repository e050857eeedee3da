// Timing and printing for the GPU benchmarks. They use no benchmark library, so that they can be
// copied to a GPU machine and run there.
#pragma once

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <string_view>
#include <vector>

#include <weft/cuda/gpu.hpp>

namespace weft::bench {

/// The full sizes are for an H100. The small ones only show that the program works.
struct Scale {
  bool full = true;

  int pick(int usual, int small) const { return full ? usual : small; }

  /// Calls `run` three times (once at the small size), and returns the median of its results.
  double median_of(const auto& run) const {
    std::vector<double> seconds(pick(3, 1));
    std::ranges::generate(seconds, run);
    std::ranges::sort(seconds);
    return seconds[seconds.size() / 2];
  }

  double time(const auto& run) const {
    return median_of([&] {
      const auto start = std::chrono::steady_clock::now();
      run();
      return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    });
  }
};

/// Prints one line of tab-separated values. In every unit, a greater value is better.
inline void print_row(std::string_view name, std::string_view unit, double ours,
                      std::string_view peer, double theirs, std::string_view note = "") {
  fmt::print("{}\t{}\t{:.2f}\t{}\t{:.2f}\t{:.2f}\t{}\n", name, unit, ours, peer, theirs,
             ours / theirs, note);
  std::fflush(stdout);
}

/// Compares the rate on both devices with that of the better one alone.
inline void print_split(std::string_view name, std::string_view unit, double both, double cpu,
                        double gpu) {
  print_row(name, unit, both, cpu > gpu ? "CPU" : "GPU", std::max(cpu, gpu), "target ratio 0.95");
}

/// Like `print_row`, for a time. Its ratio is inverted, so that a greater ratio is still better.
inline void print_time_row(std::string_view name, std::string_view unit, double ours,
                           std::string_view peer, double theirs) {
  fmt::print("{}\t{}\t{:.2f}\t{}\t{:.2f}\t{:.2f}\t\n", name, unit, ours, peer, theirs,
             theirs / ours);
  std::fflush(stdout);
}

/// The body of a benchmark program's `main`. It reads the flag --small.
inline int run_benchmarks(int argc, char** argv, const std::function<void(Scale)>& measure) {
  try {
    if (cuda::device_count() == 0) throw Error("there is no GPU, or no driver for it");
    measure({.full = argc < 2 || std::string_view(argv[1]) != "--small"});
    return EXIT_SUCCESS;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "bench: error: %s\n", error.what());
    return EXIT_FAILURE;
  }
}

/// Returns the rate of the exhaustive search's kernel, in GCUPS.
double measure_kernels(Scale scale);
void measure_aligner(Scale scale, double scan_rate);
void measure_protein_search(Scale scale);
void measure_large_genome(Scale scale, std::size_t bases);

}  // namespace weft::bench
