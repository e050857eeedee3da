#pragma once

#include <string>

#include <weft_designs/space.hpp>

namespace weft::tuner {

/// Such as "map_reads: 14 modules, 3888 points".
std::string summary_of(const designs::Space& space);

/// A line that says why the design cannot run alone, or "" if it can.
std::string note_on_part(const designs::Space& space);

/// The modules with their alternates and their columns, and the links with their types: for people,
/// or for Graphviz.
std::string text_of(const designs::Space& space);
std::string graphviz_of(const designs::Space& space);

}  // namespace weft::tuner
