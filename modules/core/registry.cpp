#include <weft/core/registry.hpp>
#include <weft/core/text.hpp>

#include <cxxabi.h>
#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <set>
#include <span>

#include <weft/core/error.hpp>

namespace weft {
namespace {

using Nodes = std::map<std::string_view, const KernelEntry*>;

void check_link(const Link& link, const Nodes& nodes) {
  if (!nodes.contains(link.from)) throw Error("a link leaves unknown module '{}'", link.from);
  if (!nodes.contains(link.to)) throw Error("a link enters unknown module '{}'", link.to);
  if (link.to == kInput) throw Error("nothing can be linked into the input");
  if (link.capacity == 0) throw Error("the queue into {} holds no item", link.to);
  const std::vector<Port>& channels = nodes.at(link.from)->channels;
  const auto channel = std::ranges::find(channels, link.channel, &Port::name);
  if (channel == channels.end()) throw Error("{} has no channel '{}'", link.from, link.channel);
  if (const std::string& wanted = nodes.at(link.to)->input_type; channel->type != wanted) {
    throw Error("{}.{} emits {}, but {} takes {}", link.from, link.channel, channel->type, link.to,
                wanted);
  }
}

void check_ports(std::string_view name, const KernelEntry& node, const std::vector<Link>& links) {
  for (const Port& channel : node.channels) {
    const auto uses = std::ranges::count_if(
        links, [&](const Link& link) { return link.from == name && link.channel == channel.name; });
    if (uses != 1) throw Error("{}.{} has {} links, and needs one", name, channel.name, uses);
  }
  if (name != kInput && std::ranges::find(links, name, &Link::to) == links.end()) {
    throw Error("nothing is linked into {}", name);
  }
}

std::vector<const ModuleDesign*> upstream_first(const Design& design) {
  std::vector<const ModuleDesign*> order;
  std::set<std::string_view> placed{kInput};
  const auto ready = [&](const ModuleDesign& module) {
    return !placed.contains(module.name) && std::ranges::all_of(design.links, [&](const Link& in) {
      return in.to != module.name || placed.contains(in.from);
    });
  };
  while (order.size() < design.modules.size()) {
    const auto next = std::ranges::find_if(design.modules, ready);
    if (next == design.modules.end()) throw Error("the links of {} form a cycle", design.name);
    order.push_back(&*next);
    placed.insert(next->name);
  }
  return order;
}

}  // namespace

std::string type_name(const std::type_info& type) {
  const std::unique_ptr<char, void (*)(void*)> name(
      abi::__cxa_demangle(type.name(), nullptr, nullptr, nullptr), std::free);
  // A span's dynamic extent would show as twenty digits.
  return replaced(name.get(), fmt::format(", {}ul", std::dynamic_extent), "");
}

Registry& Registry::add(const std::string& name, KernelEntry entry) {
  if (!entries_.emplace(name, std::move(entry)).second) {
    throw Error("there is already a kernel named '{}'", name);
  }
  return *this;
}

Registry& Registry::add_gpu_form(std::string_view name, KernelEntry::MakeOnGpu make) {
  at(name);
  entries_.find(name)->second.make_on_gpu = std::move(make);
  return *this;
}

const KernelEntry& Registry::at(std::string_view name) const {
  if (const auto entry = entries_.find(name); entry != entries_.end()) return entry->second;
  throw Error("there is no kernel '{}'; there are {}", name, fmt::join(names(), ", "));
}

std::vector<std::string> Registry::names() const {
  std::vector<std::string> result;
  result.reserve(entries_.size());
  for (const auto& entry : entries_) result.push_back(entry.first);
  return result;
}

std::vector<const ModuleDesign*> Registry::check(const Design& design,
                                                 const std::string& input_type,
                                                 const std::string& output_type) const {
  const KernelEntry input{.channels = {{std::string(kOnlyChannel), input_type}}};
  const KernelEntry output{.input_type = output_type};
  Nodes nodes{{kInput, &input}, {kOutput, &output}};
  for (const ModuleDesign& module : design.modules) {
    if (!nodes.emplace(module.name, &at(module.kernel)).second) {
      throw Error("the module name '{}' is taken", module.name);
    }
  }
  for (const Link& link : design.links) check_link(link, nodes);
  for (const auto& [name, node] : nodes) check_ports(name, *node, design.links);
  return upstream_first(design);
}

}  // namespace weft
