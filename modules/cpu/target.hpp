// The instruction sets that kernels are compiled for. The best one is chosen at run time.
#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

namespace weft {

/// Those that both this build and this CPU have, the best first.
std::vector<std::string_view> simd_targets();

/// Makes every kernel in the process use one of `simd_targets()`. Call it while none is running.
void use_simd_target(std::string_view name);

std::string_view simd_target();
std::size_t vector_bytes();

/// Of any target that Weft is built for, here or on another machine.
inline std::size_t vector_bytes_of(std::string_view target) {
  if (target.starts_with("AVX3")) return 64;
  return target == "AVX2" ? 32 : 16;
}

}  // namespace weft
