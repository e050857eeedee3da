// The order in which a graph's modules run, and the loops that its feedback links make.
#pragma once

#include <set>
#include <span>
#include <string_view>
#include <vector>

#include <weft/core/design.hpp>

namespace weft {

/// The names that the ordinary links lead to from `start`, and `start` itself. Feedback links are
/// not followed.
std::set<std::string_view> downstream_of(std::string_view start, std::span<const Link> links);

/// Either one module that is on no cycle, or a loop: all the modules that can reach each other.
using ModuleGroup = std::vector<const ModuleDesign*>;

/// Each group comes after all the groups that feed it. Within a loop, each module comes after those
/// that feed it through ordinary links. The design must have passed check_graph.
std::vector<ModuleGroup> groups_upstream_first(const Design& design);

}  // namespace weft
