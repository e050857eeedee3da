#include <weft_designs/language/columns.hpp>

#include <fmt/core.h>

#include <algorithm>

#include <weft/core/graph_check.hpp>
#include <weft_designs/language/text.hpp>

namespace weft::designs {
namespace {

GraphPorts ports_of(const Outline& outline) {
  GraphPorts ports{.input_type = outline.input_type, .outputs = outline.outputs};
  for (Port& output : ports.outputs) {
    output.name = output.name == kOnlyChannel ? std::string(kOutput)
                                              : fmt::format("{}.{}", kOutput, output.name);
  }
  for (const ModuleOutline& module : outline.modules) {
    const Vocabulary& kernel = *module.vocabulary;
    ports.modules.push_back(
        {module.name, kernel.input_type(), kernel.channels(), kernel.columns()});
  }
  return ports;
}

GraphPorts with_optional_reads(GraphPorts ports) {
  using enum ColumnUse::Access;
  for (ModulePorts& module : ports.modules) {
    for (ColumnUse& use : module.columns) {
      if (use.access == reads) use.access = reads_if_written;
    }
  }
  return ports;
}

}  // namespace

std::optional<UnwrittenRead> check_columns(const Outline& outline) {
  const auto has_columns = [](const ModuleOutline& module) {
    return !module.vocabulary->columns().empty();
  };
  if (std::ranges::none_of(outline.modules, has_columns)) return std::nullopt;

  const auto place_of = [&](const GraphError& error) {
    return error.fault.part == GraphFault::Part::module ? outline.modules[error.fault.index].place
                                                        : outline.place;
  };
  const GraphPorts ports = ports_of(outline);
  try {
    check_graph(with_optional_reads(ports), outline.links);
  } catch (const GraphError& error) {
    fail(place_of(error), printable(error.what()));
  }
  try {
    check_graph(ports, outline.links);
  } catch (const GraphError& error) {
    return UnwrittenRead{place_of(error), printable(error.what())};
  }
  return std::nullopt;
}

}  // namespace weft::designs
