#include "python/bindings/columns.hpp"

#include <utility>

namespace weft::python {

nb::object numpy_array(void* values, std::size_t size, nb::dlpack::dtype type,
                       std::shared_ptr<void> owner) {
  using Owner = std::shared_ptr<void>;
  const nb::capsule capsule(new Owner(std::move(owner)),
                            [](void* held) noexcept { delete static_cast<Owner*>(held); });
  return nb::ndarray<nb::numpy>(values, {size}, capsule, {}, type).cast();
}

nb::object str_of(std::string_view text) {
  PyObject* const decoded =
      PyUnicode_DecodeUTF8(text.data(), static_cast<Py_ssize_t>(text.size()), "surrogateescape");
  if (decoded == nullptr) throw nb::python_error();
  return nb::steal(decoded);
}

}  // namespace weft::python
