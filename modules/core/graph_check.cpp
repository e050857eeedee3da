#include <weft/core/graph_check.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <string_view>
#include <utility>

#include <weft/core/topology.hpp>

namespace weft {
namespace {

std::string kind_of(const ColumnUse& use) {
  return fmt::format("{} of {}", use.is_arena ? "an arena" : "a column", use.type);
}

class GraphChecker {
 public:
  GraphChecker(const GraphPorts& ports, std::span<const Link> links)
      : ports_(ports), links_(links), input_{{std::string(kOnlyChannel), ports.input_type}} {}

  void check() {
    for (std::size_t i = 0; i < links_.size(); ++i) check_link(i);
    if (!link_from(kInput, kOnlyChannel)) {
      throw GraphError({}, "the input is not linked to any module");
    }
    search_for_cycle(kInput);
    for (const ModulePorts& each : ports_.modules) search_for_cycle(each.name);
    for (std::size_t i = 0; i < links_.size(); ++i) check_feedback(i);
    for (std::size_t i = 0; i < ports_.modules.size(); ++i) check_module(i);
    for (const Port& output : ports_.outputs) {
      if (!is_fed(output.name)) throw GraphError({}, "nothing is linked into " + output.name);
    }
    check_column_types();
    check_column_writers();
  }

 private:
  using enum GraphFault::Part;

  void check_link(std::size_t index) const {
    const Link& link = links_[index];
    if (link.from == kOutput)
      throw GraphError({link_source, index}, "no link can leave the output");
    if (link.to == kInput) throw GraphError({link_target, index}, "no link can enter the input");
    const std::string& emitted = channel_of(index).type;
    if (const auto first = link_from(link.from, link.channel); first != index) {
      throw GraphError({.part = link_source, .index = index, .earlier_link = first},
                       fmt::format("the channel {}.{} is already linked", link.from, link.channel));
    }
    const auto output = std::ranges::find(ports_.outputs, link.to, &Port::name);
    const std::string& taken = output != ports_.outputs.end()
                                   ? output->type
                                   : module_named(link.to, {link_target, index}).input_type;
    if (emitted != taken) {
      throw GraphError({link_target, index}, fmt::format("{} takes {}, but {}.{} emits {}", link.to,
                                                         taken, link.from, link.channel, emitted));
    }
    if (link.capacity == 0) {
      throw GraphError({link_target, index},
                       fmt::format("the queue into {} holds no item", link.to));
    }
  }

  void check_feedback(std::size_t index) const {
    const Link& link = links_[index];
    if (!link.feedback || downstream_of(link.to, links_).contains(link.from)) return;
    throw GraphError(
        {link_target, index},
        fmt::format("{} is marked as feedback, but no ordinary links lead from {} to {}",
                    link.text(), link.to, link.from));
  }

  void check_module(std::size_t index) const {
    const auto& [name, input_type, channels, columns] = ports_.modules[index];
    const GraphFault fault{GraphFault::Part::module, index};
    if (!is_fed(name)) throw GraphError(fault, "nothing is linked into " + name);
    for (const Port& channel : channels) {
      if (link_from(name, channel.name)) continue;
      throw GraphError(fault, fmt::format("the channel {}.{} is dangling: it is linked to nothing",
                                          name, channel.name));
    }
  }

  void check_column_types() const {
    std::map<std::string_view, std::pair<const ModulePorts*, const ColumnUse*>> first_uses;
    for (std::size_t i = 0; i < ports_.modules.size(); ++i) {
      const ModulePorts& user = ports_.modules[i];
      for (const ColumnUse& use : user.columns) {
        const auto [first_user, first] =
            first_uses.try_emplace(use.name, &user, &use).first->second;
        if (use.type == first->type && use.is_arena == first->is_arena) continue;
        throw GraphError({GraphFault::Part::module, i},
                         fmt::format("{} uses '{}' as {}, but {} uses it as {}", user.name,
                                     use.name, kind_of(use), first_user->name, kind_of(*first)));
      }
    }
  }

  void check_column_writers() const {
    std::map<std::string_view, std::set<std::string_view>> may_read;  // modules, by column
    for (std::size_t i = 0; i < ports_.modules.size(); ++i) {
      const ModulePorts& user = ports_.modules[i];
      for (const ColumnUse& use : user.columns) {
        if (use.access != ColumnUse::Access::reads) continue;
        const auto [readers, is_new] = may_read.try_emplace(use.name);
        if (is_new) readers->second = downstream_of_writers(use.name);
        if (readers->second.contains(user.name)) continue;
        throw GraphError(
            {GraphFault::Part::module, i},
            fmt::format("{} reads the {} '{}', but no module upstream of it writes that", user.name,
                        use.is_arena ? "arena" : "column", use.name));
      }
    }
  }

  /// The modules that one or more links, ordinary or feedback, lead to from a writer of `column`.
  std::set<std::string_view> downstream_of_writers(std::string_view column) const {
    const auto writes_it = [&](const ColumnUse& use) {
      return use.name == column && use.access == ColumnUse::Access::writes;
    };
    std::vector<std::string_view> open;
    for (const ModulePorts& each : ports_.modules) {
      if (std::ranges::any_of(each.columns, writes_it)) open.emplace_back(each.name);
    }
    std::set<std::string_view> reached;
    while (!open.empty()) {
      const std::string_view name = open.back();
      open.pop_back();
      for (const Link& link : links_) {
        if (link.from == name && reached.insert(link.to).second) open.emplace_back(link.to);
      }
    }
    return reached;
  }

  const ModulePorts& module_named(const std::string& name, GraphFault fault) const {
    const auto found = std::ranges::find(ports_.modules, name, &ModulePorts::name);
    if (found != ports_.modules.end()) return *found;
    fault.valid_names.emplace_back(fault.part == link_source ? kInput : kOutput);
    for (const ModulePorts& each : ports_.modules) fault.valid_names.push_back(each.name);
    throw GraphError(std::move(fault), fmt::format("there is no module '{:.100}'", name));
  }

  const Port& channel_of(std::size_t index) const {
    const Link& link = links_[index];
    const std::vector<Port>& channels =
        link.from == kInput ? input_ : module_named(link.from, {link_source, index}).channels;
    const auto found = std::ranges::find(channels, link.channel, &Port::name);
    if (found != channels.end()) return *found;
    GraphFault fault{link_channel, index};
    for (const Port& channel : channels) fault.valid_names.push_back(channel.name);
    throw GraphError(std::move(fault),
                     link.channel.empty()
                         ? fmt::format("say which channel of {} this is", link.from)
                         : fmt::format("{} has no channel '{:.100}'", link.from, link.channel));
  }

  /// The index of the channel's first link.
  std::optional<std::size_t> link_from(std::string_view name, std::string_view channel) const {
    for (std::size_t i = 0; i < links_.size(); ++i) {
      if (links_[i].from == name && links_[i].channel == channel) return i;
    }
    return std::nullopt;
  }

  bool is_fed(std::string_view name) const {
    return std::ranges::any_of(links_,
                               [&](const Link& link) { return link.to == name && !link.feedback; });
  }

  /// A depth-first search, so the link that it blames is one that leads back towards the input.
  void search_for_cycle(std::string_view name) {
    if (!visited_.insert(name).second) return;
    path_.push_back(name);
    for (std::size_t i = 0; i < links_.size(); ++i) {
      const Link& link = links_[i];
      if (link.from != name || link.feedback) continue;
      if (const auto start = std::ranges::find(path_, link.to); start != path_.end()) {
        throw GraphError({link_target, i},
                         fmt::format("a link closes a cycle: {} -> {}; if this loop is intended, "
                                     "write {} {{ link = feedback }}",
                                     name, fmt::join(start, path_.end(), " -> "), link.text()));
      }
      search_for_cycle(link.to);
    }
    path_.pop_back();
  }

  const GraphPorts& ports_;
  std::span<const Link> links_;
  std::vector<Port> input_;  ///< the input's one channel
  std::set<std::string_view> visited_;
  std::vector<std::string_view> path_;
};

}  // namespace

void check_graph(const GraphPorts& ports, std::span<const Link> links) {
  GraphChecker(ports, links).check();
}

}  // namespace weft
