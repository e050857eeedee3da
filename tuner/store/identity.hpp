// What tells current trials from those of another design, build, machine or input.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include <weft_designs/space.hpp>

#include "tuner/store/trial.hpp"

namespace weft::tuner {

/// It tells texts apart, but would not stand up to a forger.
std::string digest_of(std::string_view text);

/// Of a space as its file gives it, before anything is pinned. `code` stands for the kernels that
/// are not the library's.
Setup setup_of(const designs::Space& space, std::string_view code);

/// Their names, without their folders.
std::string name_of_files(std::span<const std::string> files);

/// It changes when one of them is replaced or written to.
std::string source_of_files(std::span<const std::string> files);

/// The threads of the current oneTBB arena, and the SIMD target in use.
Settings run_here();

}  // namespace weft::tuner
