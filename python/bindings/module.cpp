// The extension module weft._core. The package's Python code checks and converts the arguments, and
// weft/_core.pyi lists what it may call.
#include <nanobind/nanobind.h>

#include <cstring>
#include <exception>

#include <weft/core/error.hpp>

#include "align/mapping/gpu_back_end.hpp"
#include "python/bindings/bindings.hpp"
#include "python/bindings/executor.hpp"

namespace weft::python {
namespace {

/// A message may quote input that is not UTF-8.
void set_error(PyObject* type, const char* message) {
  const auto size = static_cast<Py_ssize_t>(std::strlen(message));
  const nb::object text = nb::steal(PyUnicode_DecodeUTF8(message, size, "backslashreplace"));
  if (text.is_valid()) PyErr_SetObject(type, text.ptr());
}

void translate(const std::exception_ptr& thrown, void* device_error) {
  try {
    std::rethrow_exception(thrown);
  } catch (const DeviceError& error) {
    set_error(static_cast<PyObject*>(device_error), error.what());
  } catch (const Error& error) {
    set_error(PyExc_ValueError, error.what());
  }
}

void bind_errors(nb::module_& module) {
  PyObject* const device_error = PyErr_NewExceptionWithDoc(
      "weft.DeviceError", "A GPU is missing or has failed. The same call may succeed on the CPU.",
      PyExc_RuntimeError, nullptr);
  module.attr("DeviceError") = nb::borrow(device_error);
  nb::register_exception_translator(translate, device_error);
}

void bind_all(nb::module_& module) {
  // Objects that a daemon thread or a traceback holds at exit are not leaks.
  nb::set_leak_warnings(false);
  watch_forks_and_exit();
  module.attr("version") = WEFT_VERSION;
  module.attr("has_cuda") = kHasCuda;
  module.def("gpu_count", [] { return gpualign::linked_gpus().count(); }, WithoutGil());
  bind_errors(module);
  bind_executor(module);
  bind_ragged(module);
  bind_align(module);
  bind_aligner(module);
  bind_design(module);
  bind_tuner(module);
}

}  // namespace
}  // namespace weft::python

NB_MODULE(_core, module) { weft::python::bind_all(module); }
