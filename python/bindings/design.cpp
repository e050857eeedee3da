// Runs design files. Python sees the type of a member as NumPy's code, or for a list as a list of
// its elements' codes. It sees the values as bytes, or for a list as its offsets and a list of
// bytes.
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <algorithm>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "python/bindings/arguments.hpp"
#include "python/bindings/arrays.hpp"
#include "python/bindings/columns.hpp"
#include "python/bindings/interruption.hpp"
#include "python/bindings/loaded_design.hpp"

namespace weft::python {
namespace {

struct SharedDesign {
  std::shared_ptr<const LoadedDesign> design;
};

nb::list types_of(const MemberArrays& members) {
  nb::list types;
  for (const MemberArray& member : members)
    member.type.empty() ? types.append(types_of(member.elements)) : types.append(member.type);
  return types;
}

/// Copies the values of `count` items into the members. Throws unless they have so many.
MemberArrays filled(MemberArrays members, const nb::list& values, std::size_t count) {
  for (std::size_t next = 0; MemberArray& member : members) {
    const nb::object own = values[next++];
    if (member.type.empty()) {
      const auto offsets = nb::cast<ConstArray>(own[0]);
      member.offsets.assign(sizes_of(offsets).begin(), sizes_of(offsets).end());
      if (member.offsets.size() != count + 1 || !std::ranges::is_sorted(member.offsets))
        throw Error("a list has the wrong offsets");
      member.elements =
          filled(std::move(member.elements), nb::cast<nb::list>(own[1]), member.offsets.back());
    } else {
      const auto numbers = nb::cast<ConstArray>(own);
      const std::span bytes = std::as_bytes(span_of<const std::uint8_t>(numbers));
      if (bytes.size() != count * std::stoul(member.type.substr(1)))
        throw Error("a member has the wrong number of values");
      member.numbers.assign(bytes.begin(), bytes.end());
    }
  }
  return members;
}

template <class As, class T>
nb::object array_from(std::vector<T> values) {
  values.reserve(1);  // NumPy wants an address even for an empty array
  const auto owner = std::make_shared<std::vector<T>>(std::move(values));
  return numpy_array(owner->data(), owner->size(), nb::dtype<As>(), owner);
}

nb::list values_of(MemberArrays members) {
  nb::list values;
  for (MemberArray& member : members) {
    if (member.type.empty()) {
      values.append(nb::make_tuple(array_from<std::int64_t>(std::move(member.offsets)),
                                   values_of(std::move(member.elements))));
    } else {
      values.append(array_from<std::uint8_t>(std::move(member.numbers)));
    }
  }
  return values;
}

SharedDesign load_design(const nb::bytes& file, const std::string& name, const nb::list& plug_ins) {
  std::vector<std::string> paths;
  for (const nb::handle path : plug_ins) paths.push_back(path_of(nb::cast<nb::bytes>(path)));
  return {interruptible_result([file = path_of(file), name, paths](const std::stop_token&) {
    return std::make_shared<const LoadedDesign>(file, name, paths);
  })};
}

nb::dict parameters_of(const SharedDesign& shared) {
  nb::dict parameters;
  for (const designs::Axis& axis : shared.design->space().axes())
    parameters[axis.name.c_str()] = axis.values;
  return parameters;
}

nb::list context_types_of(const SharedDesign& shared) {
  const std::optional<ArrayPort> context = shared.design->context();
  return context ? types_of(context->describe()) : nb::list();
}

/// An empty `context` stands for none.
nb::tuple run_design(const SharedDesign& shared, const Executor& executor, const nb::list& items,
                     std::size_t count, const nb::list& context,
                     const std::vector<std::string>& settings) {
  const LoadedDesign& design = *shared.design;
  LoadedDesign::Batch batch{filled(design.input().describe(), items, count), count};
  if (!context.empty()) batch.context = filled(design.context().value().describe(), context, 1);
  MemberArrays outputs = interruptible_result(
      [shared, executor, settings, batch = std::move(batch)](const std::stop_token& stop) mutable {
        return shared.design->run(executor, std::move(batch), settings, stop);
      });
  const nb::list types = types_of(outputs);
  return nb::make_tuple(types, values_of(std::move(outputs)));
}

}  // namespace

void bind_design(nb::module_& module) {
  nb::class_<SharedDesign>(module, "Design")
      .def_static("load", load_design)
      .def("name", [](const SharedDesign& shared) { return shared.design->space().name(); })
      .def("parameters", parameters_of)
      .def("input_types",
           [](const SharedDesign& shared) { return types_of(shared.design->input().describe()); })
      .def("context_types", context_types_of)
      .def("run", run_design);
}

}  // namespace weft::python
