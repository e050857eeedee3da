// The rules for a graph's links and columns. Both Registry::check and the design language apply
// them from here.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <weft/core/design.hpp>
#include <weft/core/error.hpp>

namespace weft {

/// A channel or an output, with the name of its items' type.
struct Port {
  std::string name;
  std::string type;

  bool operator==(const Port&) const = default;
};

/// How a module uses one of its graph's columns or arenas: see pipeline/columns.hpp.
struct ColumnUse {
  enum class Access { reads, reads_if_written, writes };

  std::string name;
  std::string type;  ///< of its values
  bool is_arena = false;
  Access access = Access::reads;

  bool operator==(const ColumnUse&) const = default;
};

/// What the links of a graph need to know about one module.
struct ModulePorts {
  std::string name;
  std::string input_type;
  std::vector<Port> channels;
  std::vector<ColumnUse> columns;
};

struct GraphPorts {
  std::string input_type;
  std::vector<ModulePorts> modules;
  std::vector<Port> outputs;  ///< named as links name them: `output` or `output.NAME`
};

/// Which part of a graph is faulty, so that a caller with a source file can point at it.
struct GraphFault {
  enum class Part { graph, module, link_source, link_channel, link_target };

  Part part = Part::graph;
  std::size_t index = 0;                    ///< of the module or the link
  std::vector<std::string> valid_names;     ///< if the fault is an unknown name
  std::optional<std::size_t> earlier_link;  ///< if the fault is a channel's second link
};

class GraphError : public Error {
 public:
  GraphError(GraphFault where, const std::string& message)
      : Error("{}", message), fault(std::move(where)) {}

  GraphFault fault;
};

/// Throws a GraphError at an unknown module or channel, mismatched types, a channel that is not
/// linked exactly once, a module that nothing feeds, a cycle with no feedback link, a feedback link
/// that closes no cycle, two uses of a column's name that differ in type or in being an arena, or a
/// read of a column that no module upstream writes.
void check_graph(const GraphPorts& ports, std::span<const Link> links);

}  // namespace weft
