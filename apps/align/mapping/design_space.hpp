#pragma once

#include <optional>
#include <string>
#include <vector>

#include <weft/core/registry.hpp>
#include <weft_designs/sources.hpp>
#include <weft_designs/space.hpp>

#include "tuner/store/trial.hpp"

namespace gpualign {

/// The designs that a run may use, and the kernels that they name.
struct DesignSpace {
  weft::Registry kernels;
  weft::designs::Space space;
  weft::tuner::Setup setup;  ///< under which a store has its trials

  /// The points that need no GPU, if there are any, and else the others.
  weft::designs::Space space_for(weft::Features features) const;
  weft::Design design_for(const weft::Features& features) const {
    return space_for(features).design();
  }

  /// Every kernel is on the GPU, unless the design keeps it from there.
  weft::Design gpu_design_for(weft::Features features) const;
};

/// Of the sources of the aligner's kernels.
std::string_view code_digest();

/// Without a file, the built-in design for this kind of search. Throws unless the design leads from
/// reads to alignment records by that kind of search.
DesignSpace load_design_space(const std::optional<std::string>& file,
                              const std::vector<std::string>& settings, bool exhaustive);

}  // namespace gpualign
