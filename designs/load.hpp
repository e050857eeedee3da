// From a design file to a graph that runs:
//
//   const designs::Space space = designs::load("map_reads.design", registry);
//   Graph<Read, Record> graph(space.design({"extend.binning=geometric"}), registry);
#pragma once

#include <optional>
#include <string_view>

#include <weft/core/registry.hpp>
#include <weft_designs/sources.hpp>
#include <weft_designs/space.hpp>

namespace weft::designs {

/// The space of the file's last design, or of the one named. The space needs none of the arguments
/// afterwards. A mistake in a file is thrown as an Error of three lines: `file:line:column:
/// message`, the source line, and a caret.
Space load(std::string_view file, const Registry& registry, const Sources& sources = {},
           std::string_view design = {});

/// As `load`, but a file with no design of its own is no mistake, and gives nothing.
std::optional<Space> check(std::string_view file, const Registry& registry,
                           const Sources& sources = {});

}  // namespace weft::designs
