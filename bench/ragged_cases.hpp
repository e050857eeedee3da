// The batches on which sorting, FFT, GEMM and reduction are measured, on a CPU or a GPU.
#pragma once

#include <array>
#include <cmath>
#include <string>
#include <vector>

#include <weft/select/workloads.hpp>

namespace weft::bench {

struct Case {
  std::string name;
  Lengths lengths;
  std::size_t items;
  bool powers_of_two = false;  ///< if true, `lengths` draws the exponents

  std::vector<std::size_t> draw() const {
    std::vector<std::size_t> drawn = lengths.draw(items, 1);
    for (std::size_t& length : drawn) length = powers_of_two ? std::size_t{1} << length : length;
    return drawn;
  }
};

inline constexpr Lengths kPowerLaw{Family::power_law, 1, 1 << 19};

inline const std::array kSortCases{
    Case{"sort/1..16", {Family::uniform, 1, 16}, 1 << 17},
    Case{"sort/1..256", {Family::uniform, 1, 256}, 1 << 13},
    Case{"sort/1..4096", {Family::uniform, 1, 4096}, 1 << 9},
    Case{"sort/power_law", kPowerLaw, 1 << 19},
};

inline const std::array kFftCases{
    Case{"fft/2..64", {Family::uniform, 2, 64}, 1 << 12},
    Case{"fft/2..256", {Family::uniform, 2, 256}, 1 << 14},
    Case{"fft/pow2", {Family::uniform, 3, 8}, 1 << 11, true},
    Case{"fft/pow2 out of cache", {Family::uniform, 3, 8}, 1 << 16, true},
};

inline const std::array kGemmCases{
    Case{"gemm/1..16", {Family::uniform, 1, 16}, 1 << 13},
    Case{"gemm/1..128", {Family::uniform, 1, 128}, 1 << 9},
    Case{"gemm/1024", {Family::uniform, 1024, 1024}, 1},
};

/// Batches of 128 MB, for the CPU: of keys and values together, of signals, whose spectra take as
/// much again, and of all three matrices.
inline const Case kLargePairsCase{
    "sort/1..256 with values, 128 MB", {Family::uniform, 1, 256}, 125'000};
inline const std::array kLargeFftCases{
    Case{"fft/2..64, 128 MB", {Family::uniform, 2, 64}, 486'000},
    Case{"fft/pow2, 128 MB", {Family::uniform, 3, 8}, 192'000, true},
};
inline const Case kLargeGemmCase{"gemm/1..16, 128 MB", {Family::uniform, 1, 16}, 148'000};

inline const Case kReduceCase{"reduce/power_law", kPowerLaw, 1 << 19};

/// Returns the conventional count of operations: 5 n log2 n for each length n.
inline double fft_operations(const std::vector<std::size_t>& lengths) {
  double operations = 0;
  for (const std::size_t n : lengths) operations += 5 * static_cast<double>(n) * std::log2(n);
  return operations;
}

}  // namespace weft::bench
