// These limits are far above what a handwritten design file needs. They exist so that a typing
// error, or a file of another kind, is refused at once. docs/language.md states them.
#pragma once

#include <cstddef>

namespace weft::designs::limits {

inline constexpr std::size_t kFileBytes = std::size_t{1} << 18;
inline constexpr std::size_t kNameLength = 64;
inline constexpr std::size_t kImports = 64;  ///< files, including indirect imports

/// The maximum depth of brackets and `not`, and of designs used as modules.
inline constexpr std::size_t kNesting = 32;

inline constexpr std::size_t kAlternates = 4096;  ///< per parameter, and so per range
inline constexpr std::size_t kModules = 256;      ///< per design, with its inner designs
inline constexpr std::size_t kParameters = 2048;  ///< per design, with its inner designs

// These two are totals over all the designs of a file and of its imports.
inline constexpr std::size_t kParts = std::size_t{1} << 19;  ///< modules, alternates and clauses
inline constexpr std::size_t kSteps = std::size_t{1} << 25;  ///< steps of the solver

}  // namespace weft::designs::limits
