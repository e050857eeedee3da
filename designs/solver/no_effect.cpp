#include <weft_designs/solver/no_effect.hpp>

#include <algorithm>

namespace weft::designs {
namespace {

/// `binning` for both `binning` and `binning.ratio`.
std::string_view outermost(std::string_view key) { return key.substr(0, key.find('.')); }

/// Where the parameter `key` of a module, and those nested in it, change how the module runs.
enum class Effect { everywhere, only_on_gpu, nowhere };

Effect effect_of(std::string_view key, const ModuleOutline& module) {
  if (key == Schedule::kBlock.name) return Effect::only_on_gpu;
  if (key == "binning" && !module.vocabulary->sizes_known()) return Effect::nowhere;
  return Effect::everywhere;
}

bool mentions(const Condition& condition, std::size_t module, std::string_view key) {
  for (const Operand* operand : {&condition.left, &condition.right}) {
    if (operand->parameter && operand->module == module &&
        outermost(operand->parameter->key) == key) {
      return true;
    }
  }
  return std::ranges::any_of(condition.operands,
                             [&](const Condition& inner) { return mentions(inner, module, key); });
}

/// If so, two of its alternates may allow different values of other parameters.
bool is_depended_on(std::size_t module, std::string_view key, const Outline& outline) {
  for (const Clause& clause : outline.clauses) {
    if (mentions(clause.body, module, key)) return true;
    if (clause.condition && mentions(*clause.condition, module, key)) return true;
  }
  for (const Variant& variant : outline.modules[module].vocabulary->variants()) {
    if (std::ranges::count(variant.exclusions, key, &Exclusion::parameter) > 0) return true;
  }
  for (const ParameterOutline& other : outline.modules[module].parameters) {
    if (outermost(other.domain.key) == key) continue;
    for (const Listing& listing : other.listings) {
      if (listing.under.contains(key)) return true;
    }
  }
  return false;
}

}  // namespace

Set distinct_points(std::size_t module, const Outline& outline, const Axes& axes, Diagrams& sets) {
  Facts facts(outline, axes, sets);
  Set points = kAllPoints;
  for (const Axes::Entry& axis : axes.entries) {
    if (axis.module != module) continue;
    const std::string_view key = outermost(axis.parameter->domain.key);
    const Effect effect = effect_of(key, outline.modules[module]);
    if (effect == Effect::everywhere || is_depended_on(module, key, outline)) continue;
    const Set without_effect =
        effect == Effect::nowhere ? kAllPoints : facts.is(module, kDevice, name_of(Device::cpu));
    for (const Listing& listing : axis.parameter->listings) {
      const Set later =
          facts.listed(axis, [&](const Value& value) { return value != listing.values.front(); });
      const Set repeats = sets.both(later, sets.both(without_effect, facts.under(module, listing)));
      points = sets.both(points, sets.all_but(repeats));
    }
  }
  return points;
}

Point with_defaults_where_no_effect(Point point, const Point& defaults, const Outline& outline,
                                    std::span<const Axis> axes) {
  for (const ModuleOutline& module : outline.modules) {
    const auto axis_of = [&](std::string_view key) -> std::size_t {
      const std::string name = module.name + '.' + std::string(key);
      return std::ranges::find(axes, name, &Axis::name) - axes.begin();
    };
    const std::size_t device = axis_of(kDevice);
    const bool on_cpu = device == axes.size() || point[device] == kAbsent ||
                        axes[device].values[point[device]] == name_of(Device::cpu);
    for (const ParameterOutline& parameter : module.parameters) {
      const Effect effect = effect_of(outermost(parameter.domain.key), module);
      const bool no_effect = effect == Effect::nowhere || (effect == Effect::only_on_gpu && on_cpu);
      const std::size_t axis = axis_of(parameter.domain.key);
      if (no_effect && axis < axes.size()) point[axis] = defaults[axis];
    }
  }
  return point;
}

}  // namespace weft::designs
