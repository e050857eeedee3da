#pragma once

#include <string>

#include <weft_designs/space.hpp>

namespace weft::tuner {

/// Such as "map_reads: 14 modules, 3888 points".
std::string summary_of(const designs::Space& space);

/// The modules with their alternates, and the links with their types: for people, or for Graphviz.
std::string text_of(const designs::Space& space);
std::string graphviz_of(const designs::Space& space);

}  // namespace weft::tuner
