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

}  // namespace weft
