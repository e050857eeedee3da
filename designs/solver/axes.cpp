#include <weft_designs/solver/axes.hpp>

#include <algorithm>
#include <numeric>
#include <set>

namespace weft::designs {
namespace {

void collect_modules(const Condition& condition, std::set<std::size_t>& modules) {
  for (const Operand* operand : {&condition.left, &condition.right}) {
    if (operand->parameter) modules.insert(operand->module);
  }
  for (const Condition& operand : condition.operands) collect_modules(operand, modules);
}

/// For each module, the lowest index among the modules that clauses connect it to.
std::vector<std::size_t> groups_of(const Outline& outline) {
  std::vector<std::size_t> groups(outline.modules.size());
  std::iota(groups.begin(), groups.end(), 0);
  for (const Clause& clause : outline.clauses) {
    std::set<std::size_t> modules;
    collect_modules(clause.body, modules);
    if (clause.condition) collect_modules(*clause.condition, modules);
    for (const std::size_t module : modules) {
      const auto [low, high] = std::minmax({groups[module], groups[*modules.begin()]});
      std::ranges::replace(groups, high, low);
    }
  }
  return groups;
}

std::vector<Value> values_of(const ParameterOutline& parameter) {
  std::vector<Value> values;
  std::set<std::string_view> seen;
  for (const Listing& listing : parameter.listings) {
    std::ranges::copy_if(listing.values, std::back_inserter(values),
                         [&](const Value& value) { return seen.insert(value.text).second; });
  }
  return values;
}

}  // namespace

Axes::Axes(const Outline& outline) {
  for (std::size_t module = 0; module < outline.modules.size(); ++module) {
    for (const ParameterOutline& parameter : outline.modules[module].parameters) {
      entries.push_back({module, &parameter, values_of(parameter)});
    }
  }
  std::ranges::stable_sort(entries, {}, [](const Entry& entry) {
    const Domain& domain = entry.parameter->domain;
    return std::tuple(entry.module, domain.key != kKernel, domain.key != kLink,
                      domain.under != kLink || !domain.is_nested(), !domain.picks_variant(),
                      domain.is_nested());
  });
  for (const Entry& entry : entries) {
    numbers_[{entry.module, entry.parameter->domain.key}] = by_level.size();
    by_level.push_back(by_level.size());
  }
  const std::vector<std::size_t> groups = groups_of(outline);
  std::ranges::stable_sort(by_level, {}, [&](std::size_t i) { return groups[entries[i].module]; });
  for (std::size_t level = 0; const std::size_t i : by_level) entries[i].level = level++;
}

const Axes::Entry* Axes::find(std::size_t module, const std::string& key) const {
  const auto found = numbers_.find({module, key});
  return found == numbers_.end() ? nullptr : &entries[found->second];
}

std::vector<std::size_t> Axes::widths() const {
  std::vector<std::size_t> result(entries.size());
  for (const Entry& entry : entries) result[entry.level] = entry.values.size() + 1;
  return result;
}

}  // namespace weft::designs
