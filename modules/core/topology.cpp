#include <weft/core/topology.hpp>

#include <algorithm>
#include <string>

namespace weft {
namespace {

using ModuleNames = std::set<std::string_view>;

/// Follows each link that `follows` accepts, from its `near` end to its `far` end.
ModuleNames reachable(std::string_view start, std::span<const Link> links, std::string Link::* near,
                      std::string Link::* far, auto follows) {
  ModuleNames reached{start};
  for (std::vector<std::string_view> open{start}; !open.empty();) {
    const std::string_view name = open.back();
    open.pop_back();
    for (const Link& link : links) {
      if (link.*near == name && follows(link) && reached.insert(link.*far).second) {
        open.emplace_back(link.*far);
      }
    }
  }
  return reached;
}

std::vector<ModuleNames> loops_of(std::span<const Link> links) {
  const auto any_link = [](const Link& /*link*/) { return true; };
  std::vector<ModuleNames> loops;
  for (const Link& link : links) {
    const auto holds_link = [&](const ModuleNames& loop) { return loop.contains(link.to); };
    if (!link.feedback || std::ranges::any_of(loops, holds_link)) continue;
    const ModuleNames before = reachable(link.to, links, &Link::to, &Link::from, any_link);
    loops.push_back(reachable(link.to, links, &Link::from, &Link::to,
                              [&](const Link& next) { return before.contains(next.to); }));
  }
  return loops;
}

}  // namespace

std::set<std::string_view> downstream_of(std::string_view start, std::span<const Link> links) {
  return reachable(start, links, &Link::from, &Link::to,
                   [](const Link& link) { return !link.feedback; });
}

std::vector<ModuleGroup> groups_upstream_first(const Design& design) {
  const std::vector<ModuleNames> loops = loops_of(design.links);
  const auto members_of = [&](const ModuleDesign& module) {
    const auto loop = std::ranges::find_if(
        loops, [&](const ModuleNames& each) { return each.contains(module.name); });
    return loop == loops.end() ? ModuleNames{module.name} : *loop;
  };
  ModuleNames placed{kInput};
  // Whether every ordinary link into `names` comes from one of them or from a placed module.
  const auto is_ready = [&](const ModuleNames& names) {
    return !placed.contains(*names.begin()) &&
           std::ranges::all_of(design.links, [&](const Link& link) {
             return link.feedback || !names.contains(link.to) || names.contains(link.from) ||
                    placed.contains(link.from);
           });
  };

  std::vector<ModuleGroup> groups;
  while (placed.size() <= design.modules.size()) {
    const ModuleNames members = members_of(*std::ranges::find_if(
        design.modules, [&](const ModuleDesign& module) { return is_ready(members_of(module)); }));
    for (ModuleGroup& group = groups.emplace_back(); group.size() < members.size();) {
      group.push_back(&*std::ranges::find_if(design.modules, [&](const ModuleDesign& module) {
        return members.contains(module.name) && is_ready({module.name});
      }));
      placed.insert(group.back()->name);
    }
  }
  return groups;
}

}  // namespace weft
