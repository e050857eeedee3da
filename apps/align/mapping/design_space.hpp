#pragma once

#include <optional>
#include <string>
#include <vector>

#include <weft/core/registry.hpp>
#include <weft_designs/sources.hpp>
#include <weft_designs/space.hpp>

namespace gpualign {

/// The designs that a run may use, and the kernels that they name.
struct DesignSpace {
  weft::Registry kernels;
  weft::designs::Space space;     ///< with the user's `--set` applied
  weft::designs::Space unpinned;  ///< as the design file gives it

  /// Returns the points that need no GPU, or all points if every one does.
  weft::designs::Space space_for(weft::Features features) const;
  weft::Design design_for(const weft::Features& features) const {
    return space_for(features).design();
  }

  /// Returns a design with every kernel on the GPU that can run there and that the space allows to.
  weft::Design gpu_design_for(weft::Features features) const;
};

/// A digest of the source of the aligner's kernels, which tells stale trials from current ones.
std::string_view code_digest();

/// Loads a design file, or the built-in one for seeded or exhaustive mapping. Throws unless the
/// design leads from reads to alignment records by that kind of mapping.
DesignSpace load_design_space(const std::optional<std::string>& file,
                              const std::vector<std::string>& settings, bool exhaustive);

}  // namespace gpualign
