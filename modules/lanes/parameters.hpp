// A kernel's own parameters, which its function `parameters(visit)` lists:
//
//   visit(parameter)          one whose values are listed. The kernel is compiled for each value.
//   visit(parameter, member)  one that is set at run time, in this member of the kernel
//
// A *form* of a kernel is one choice of values for those of the first kind.
#pragma once

#include <array>
#include <cstddef>
#include <string_view>

#include <weft/core/parameter.hpp>

namespace weft::lanes {

/// A kernel that lists a parameter of this name works on that many SIMD vectors at once. The CPU
/// can then overlap their instructions.
inline constexpr Parameter kVectors{"vectors", {1, 2, 4}};

template <class OnCompiled, class OnMember>
struct ParameterVisitor {
  OnCompiled on_compiled;
  OnMember on_member;

  constexpr void operator()(const Parameter& parameter) const { on_compiled(parameter); }
  constexpr void operator()(const Parameter& parameter, auto& member) const {
    on_member(parameter, member);
  }
};

template <class K, class OnCompiled, class OnMember>
constexpr void for_each_parameter(K& kernel, OnCompiled on_compiled, OnMember on_member) {
  const ParameterVisitor<OnCompiled, OnMember> visit{on_compiled, on_member};
  if constexpr (requires { kernel.parameters(visit); }) kernel.parameters(visit);
}

/// Calls `visit(parameter, stride)` for each compile-time parameter, and returns the number of
/// forms. In form f, a parameter has the value with the index f / stride, modulo its number of
/// values.
template <class K>
constexpr std::size_t for_each_compiled(auto visit) {
  std::size_t forms = 1;
  K kernel{};
  const auto on_compiled = [&](const Parameter& parameter) {
    visit(parameter, forms);
    forms *= parameter.values().size();
  };
  for_each_parameter(kernel, on_compiled, [](const Parameter&, auto&) {});
  return forms;
}

template <class K>
consteval std::size_t form_count() {
  return for_each_compiled<K>([](const Parameter&, std::size_t) {});
}

/// All the kernel's parameters, of both kinds.
template <class K>
consteval auto parameters_of() {
  constexpr auto kVisitAll = [](auto visit) {
    std::size_t count = 0;
    K kernel{};
    const auto on_each = [&](const Parameter& parameter, auto&... /*member*/) {
      visit(count++, parameter);
    };
    for_each_parameter(kernel, on_each, on_each);
    return count;
  };
  std::array<Parameter, kVisitAll([](std::size_t, const Parameter&) {})> all;
  kVisitAll([&](std::size_t index, const Parameter& parameter) { all.at(index) = parameter; });
  return all;
}

struct CompiledValue {
  bool is_listed = false;
  int value = 0;
};

template <class K>
consteval CompiledValue value_in_form(std::size_t form, std::string_view name) {
  CompiledValue found;
  for_each_compiled<K>([&](const Parameter& parameter, std::size_t stride) {
    if (parameter.name != name) return;
    found = {true, parameter.values()[form / stride % parameter.values().size()]};
  });
  return found;
}

}  // namespace weft::lanes
