// From a design file to a graph that runs:
//
//   const designs::Space space = designs::load("map_reads.design", registry);
//   Graph<Read, Record> graph(space.design({"extend.binning=geometric"}), registry);
#pragma once

#include <string_view>
#include <vector>

#include <weft/core/registry.hpp>
#include <weft_designs/mistake.hpp>
#include <weft_designs/sources.hpp>
#include <weft_designs/space.hpp>

namespace weft::designs {

/// The space of the file's last design, or of the one named. The space keeps no reference to the
/// arguments. A mistake in a file is thrown as a Mistake.
Space load(std::string_view file, const Registry& registry, const Sources& sources = {},
           std::string_view design = {});

/// The spaces of all the designs that the file itself defines. There may be none.
std::vector<Space> check(std::string_view file, const Registry& registry,
                         const Sources& sources = {});

}  // namespace weft::designs
