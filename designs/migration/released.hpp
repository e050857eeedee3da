#pragma once

#include <span>

#include <weft/core/design.hpp>

namespace weft::designs {

/// The graphs of the built-in designs of Weft 0.1.0, whose `tuner explore` copied the whole graph
/// into the file that it wrote. Each is named as its built-in file is, and has `outer_inner` for
/// the module `outer.inner`.
///
/// The designs of a single kernel, such as sort, are left out. Their graphs have no reason to
/// change, and a user's own design of that kernel has the same graph.
std::span<const Design> released_graphs();

}  // namespace weft::designs
