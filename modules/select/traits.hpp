#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>

#include <weft/core/features.hpp>

namespace weft {

/// Named numbers that describe an input and a machine, for choosing a design. Each name starts with
/// one of the three prefixes below.
using Traits = std::map<std::string, double, std::less<>>;
inline constexpr std::string_view kOfInput = "input.";
inline constexpr std::string_view kOfMachine = "machine.";
/// The number of items that reach a module, per input item.
inline constexpr std::string_view kSurvival = "survival.";

inline constexpr const char* kThreads = "machine.threads";
inline constexpr const char* kVectorBytes = "machine.vector_bytes";

/// Converts the features whose values are known.
Traits traits_of(const Features& features);

/// Like `traits_of`, plus the thread count of the current oneTBB arena and the vector size of the
/// SIMD target in use.
Traits traits_here(const Features& features);

struct Report;

/// Adds, for each module after the first, the number of items that reached it per input item.
void add_survival(Traits& traits, const Report& report);

}  // namespace weft
