#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>

#include <weft/core/features.hpp>

namespace weft {

/// Numbers that tell one input or machine from another, under names that start with one of these.
using Traits = std::map<std::string, double, std::less<>>;
inline constexpr std::string_view kOfInput = "input.";
inline constexpr std::string_view kOfMachine = "machine.";
inline constexpr std::string_view kSurvival = "survival.";  ///< a module's items, for each input

inline constexpr const char* kThreads = "machine.threads";
inline constexpr const char* kVectorBytes = "machine.vector_bytes";

/// The features that are known.
Traits traits_of(const Features& features);

/// With the threads of the current oneTBB arena, and the SIMD target in use.
Traits traits_here(const Features& features);

struct Report;

/// Adds the survival rate of each module after the first.
void add_survival(Traits& traits, const Report& report);

}  // namespace weft
