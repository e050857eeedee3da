// The parts of the module. Each is defined in the file of its name.
#pragma once

#include <nanobind/nanobind.h>

#include "python/bindings/running_call.hpp"

namespace weft::python {

namespace nb = nanobind;

using WithoutGil = nb::call_guard<ReleasedGil>;

void bind_align(nb::module_& module);
void bind_aligner(nb::module_& module);
void bind_design(nb::module_& module);
void bind_executor(nb::module_& module);
void bind_ragged(nb::module_& module);
void bind_tuner(nb::module_& module);

}  // namespace weft::python
