#pragma once

#include <span>
#include <string>
#include <vector>

#include <weft/core/registry.hpp>
#include <weft_designs/language/syntax.hpp>

namespace weft::designs {

/// A declared module's name and ports. The module may be a kernel or an inner design.
struct Part {
  syntax::Word name;
  std::string input_type;
  std::vector<Port> channels;
};

struct Wired {
  std::vector<Link> links;  ///< between the parts; one into a named output goes to `output.NAME`
  std::string input_type;
  std::vector<Port> outputs;
};

/// Reads the design's chains. Throws a Mistake, at its place in the file, if check_graph refuses
/// them.
Wired wire(const syntax::Design& design, std::span<const Part> parts);

/// The links with no check of their channels or types, which may be those of an earlier release.
/// Returns no links if any of them names an unknown module.
std::vector<Link> unchecked_links(const syntax::Design& design, std::span<const Part> parts);

}  // namespace weft::designs
