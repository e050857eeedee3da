#include <weft_designs/migration/migration.hpp>

#include <fmt/core.h>

#include <algorithm>

#include <weft/core/text.hpp>
#include <weft_designs/language/clauses.hpp>
#include <weft_designs/migration/released.hpp>

namespace weft::designs {
namespace {

Design graph_of(const std::vector<ModuleOutline>& modules, const std::vector<Link>& links) {
  Design graph{.links = links};
  for (const ModuleOutline& module : modules) {
    graph.modules.push_back({module.name, module.vocabulary->kernel()});
  }
  return graph;
}

/// A walk from the input that takes each module's channels in alphabetical order, and numbers the
/// modules as it reaches them. A channel has one link, so equal graphs have equal walks.
class GraphWalk {
 public:
  explicit GraphWalk(Design graph) : graph_(std::move(graph)) {
    std::ranges::sort(graph_.links, {}, &Link::channel);
    leave(kInput);
  }

  /// The index in the graph of each module, in the order that the walk reached them.
  const std::vector<std::size_t>& order() const { return order_; }

  bool operator==(const GraphWalk& other) const {
    return steps_ == other.steps_ && graph_.modules.size() == other.graph_.modules.size();
  }

 private:
  void leave(std::string_view from) {
    for (const Link& link : graph_.links) {
      if (link.from != from) continue;
      steps_ += link.channel + " -> ";
      enter(link.to);
    }
    steps_ += ";";
  }

  void enter(const std::string& name) {
    const auto module = std::ranges::find(graph_.modules, name, &ModuleDesign::name);
    if (module == graph_.modules.end()) {
      steps_ += name + ";";  // an output
      return;
    }
    const std::size_t index = module - graph_.modules.begin();
    const auto reached = std::ranges::find(order_, index);
    steps_ += fmt::format("{} {} ", reached - order_.begin(), module->kernel);
    if (reached != order_.end()) return;
    order_.push_back(index);
    leave(name);
  }

  Design graph_;
  std::vector<std::size_t> order_;
  std::string steps_;
};

/// A built-in design keeps the names and the kernels of the modules that it was released with.
std::optional<std::size_t> index_in(const Outline& built_in, const ModuleDesign& released) {
  for (std::size_t i = 0; i < built_in.modules.size(); ++i) {
    const ModuleOutline& module = built_in.modules[i];
    if (replaced(module.name, ".", "_") == released.name &&
        module.vocabulary->kernel() == released.kernel) {
      return i;
    }
  }
  return std::nullopt;
}

}  // namespace

Outline Migration::apply(const Outline& written) const {
  Outline result = *built_in;
  result.name = written.name;
  result.place = written.place;
  for (ModuleOutline& module : result.modules) module.inherit();
  for (std::size_t i = 0; i < modules.size(); ++i) {
    ModuleOutline& module = result.modules[modules[i]];
    module.alias = written.modules[i].name;
    for (const ParameterOutline& parameter : written.modules[i].parameters) {
      module.replace(parameter);
    }
  }
  for (const Clause& clause : written.clauses) {
    result.clauses.push_back(renumbered(clause, modules));
  }
  return result;
}

std::optional<Migration> find_migration(const std::vector<ModuleOutline>& modules,
                                        const std::vector<Link>& links,
                                        const FindBuiltIn& find_built_in) {
  const GraphWalk written(graph_of(modules, links));
  for (const Design& graph : released_graphs()) {
    const GraphWalk released(graph);
    if (written != released) continue;
    const std::shared_ptr<const Outline> built_in = find_built_in(graph.name);
    if (!built_in || GraphWalk(graph_of(built_in->modules, built_in->links)) == released) break;

    Migration migration{built_in, std::vector<std::size_t>(modules.size())};
    for (std::size_t i = 0; i < modules.size(); ++i) {
      const auto index = index_in(*built_in, graph.modules[released.order()[i]]);
      if (!index) return std::nullopt;
      migration.modules[written.order()[i]] = *index;
    }
    return migration;
  }
  return std::nullopt;
}

}  // namespace weft::designs
