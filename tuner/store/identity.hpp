// Identifies the design, build, machine and input of a trial, so that trials are compared only with
// others that were made under the same conditions.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include <weft_designs/space.hpp>

#include "tuner/store/trial.hpp"

namespace weft::tuner {

/// Returns a hash of the text, in hexadecimal. It is not a cryptographic hash.
std::string digest_of(std::string_view text);

/// Returns the CPU's model and number of threads, for Setup::machine.
std::string this_machine();

/// Returns the Setup for this build and machine. `space` must be as its file defines it, with
/// nothing pinned. `code` is a digest of the kernels that are not part of the library.
Setup setup_of(const designs::Space& space, std::string_view code);

/// Returns the files' names without their folders, joined by spaces, for Study::input.
std::string name_of_files(std::span<const std::string> files);

/// Returns a digest of the files' sizes and modification times, for Study::source. It changes when
/// a file is replaced or written to.
std::string source_of_files(std::span<const std::string> files);

/// Returns the run settings now in force: the thread count of the current oneTBB arena, and the
/// SIMD target.
Settings run_here();

}  // namespace weft::tuner
