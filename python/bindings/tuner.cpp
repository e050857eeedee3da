// The tuner's search. Python measures the points.
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <cstdint>
#include <string>
#include <vector>

#include <weft/search.hpp>

#include "python/bindings/bindings.hpp"

namespace weft::python {
namespace {

void construct_tuner(Tuner* tuner, const nb::dict& values, const std::string& clauses,
                     std::uint64_t seed) {
  std::vector<Tuner::Choice> choices;
  for (const auto [name, own] : values)
    choices.push_back({nb::cast<std::string>(name), nb::cast<std::vector<std::string>>(own)});
  new (tuner) Tuner(choices, clauses, seed);
}

}  // namespace

void bind_tuner(nb::module_& module) {
  nb::class_<Tuner>(module, "Tuner")
      .def("__init__", construct_tuner)
      .def("ask", &Tuner::ask, WithoutGil())
      .def("tell", &Tuner::tell, WithoutGil());
}

}  // namespace weft::python
