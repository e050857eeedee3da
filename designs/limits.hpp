// Design files are typed, so these are far above any honest need. They are here so that
// a slip, or a file of another kind, is refused at once. docs/language.md states them.
#pragma once

#include <cstddef>

namespace weft::designs::limits {

inline constexpr std::size_t kFileBytes = std::size_t{1} << 18;
inline constexpr std::size_t kNameLength = 64;
inline constexpr std::size_t kImports = 64;  ///< files, counting those that imports import

/// Of brackets and `not`, and of designs used as modules.
inline constexpr std::size_t kNesting = 32;

inline constexpr std::size_t kAlternates = 4096;  ///< of one parameter, and so of one range
inline constexpr std::size_t kModules = 256;      ///< of one design, once flattened
inline constexpr std::size_t kParameters = 2048;  ///< likewise

// These two are shared by all the designs that one file brings in.
inline constexpr std::size_t kParts = std::size_t{1} << 19;  ///< modules, alternates and clauses
inline constexpr std::size_t kSteps = std::size_t{1} << 25;  ///< of solving

}  // namespace weft::designs::limits
