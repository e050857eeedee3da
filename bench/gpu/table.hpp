// What the GPU's benchmarks share. They need no library beyond the project's, so they travel light.
#pragma once

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <string_view>
#include <vector>

namespace weft::bench {

/// The full sizes are for an H100. The small ones only show that the program works.
struct Scale {
  bool full = true;

  int pick(int usual, int small) const { return full ? usual : small; }

  /// Of the seconds that `run` returns.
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

/// One line of tab-separated values. More is better, in every unit.
inline void print_row(std::string_view name, std::string_view unit, double ours,
                      std::string_view peer, double theirs, std::string_view note = "") {
  fmt::print("{}\t{}\t{:.2f}\t{}\t{:.2f}\t{:.2f}\t{}\n", name, unit, ours, peer, theirs,
             ours / theirs, note);
  std::fflush(stdout);
}

/// Returns the rate of the exhaustive search's kernel, in GCUPS.
double measure_kernels(Scale scale);
void measure_aligner(Scale scale, double scan_rate);

}  // namespace weft::bench
