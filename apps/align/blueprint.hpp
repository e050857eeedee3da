#pragma once

#include <optional>
#include <string>
#include <vector>

#include <weft/core/registry.hpp>
#include <weft_designs/sources.hpp>
#include <weft_designs/space.hpp>

namespace gpualign {

/// The designs that a run may use, and the kernels that they name.
struct Blueprint {
  weft::Registry kernels;
  weft::designs::Space space;

  /// The default point among those that need no GPU, if there are any.
  weft::Design design_for(weft::Features features) const;

  /// Every kernel is on the GPU, unless the design keeps it from there.
  weft::Design gpu_design_for(weft::Features features) const;
};

/// The files of designs/, as they were when the program was built.
std::vector<weft::designs::BuiltIn> built_in_designs();

/// Without a file, the built-in design for this kind of search. Throws unless the design leads from
/// reads to verdicts by that kind of search.
Blueprint load_blueprint(const std::optional<std::string>& file,
                         const std::vector<std::string>& settings, bool exhaustive);

}  // namespace gpualign
