// The instruction sets that kernels are compiled for. The best one is chosen at run time.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

namespace weft {

/// Returns the names of the targets that both this build and this CPU support, the best first.
std::vector<std::string_view> simd_targets();

/// Makes every kernel in the process use one of `simd_targets()`. Call it while no kernel is
/// running.
void use_simd_target(std::string_view name);

/// Throws unless one of these targets, as a set of Highway's bits, can run here.
void expect_simd_target_among(std::int64_t compiled);

std::string_view simd_target();
std::size_t vector_bytes();

/// Returns the vector size of any target that Weft is built for, even one that this CPU lacks.
inline std::size_t vector_bytes_of(std::string_view target) {
  if (target.starts_with("AVX3")) return 64;
  return target == "AVX2" ? 32 : 16;
}

}  // namespace weft
