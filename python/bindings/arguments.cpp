#include "python/bindings/arguments.hpp"

#include <fmt/core.h>

#include <algorithm>

#include <weft/core/error.hpp>

namespace weft::python {

std::string_view text_at(const nb::list& texts, std::size_t index, std::string_view name) {
  PyObject* const text = PyList_GetItem(texts.ptr(), static_cast<Py_ssize_t>(index));
  if (text == nullptr) throw nb::python_error();
  if (PyBytes_Check(text))
    return {PyBytes_AS_STRING(text), static_cast<std::size_t>(PyBytes_GET_SIZE(text))};
  if (!PyUnicode_Check(text)) {
    throw nb::type_error(
        fmt::format("{}[{}] must be a str or bytes, not {}", name, index, Py_TYPE(text)->tp_name)
            .c_str());
  }
  Py_ssize_t size = 0;
  const char* const bytes = PyUnicode_AsUTF8AndSize(text, &size);
  if (bytes == nullptr) throw nb::python_error();
  return {bytes, static_cast<std::size_t>(size)};
}

std::string_view ascii_at(const nb::list& texts, std::size_t index, std::string_view name) {
  const std::string_view text = text_at(texts, index, name);
  PyObject* const object = PyList_GET_ITEM(texts.ptr(), index);
  const auto is_ascii = [](unsigned char byte) { return byte < 0x80; };
  if (PyUnicode_Check(object) ? !PyUnicode_IS_ASCII(object) : !std::ranges::all_of(text, is_ascii))
    throw Error("{}[{}] has a character that is not ASCII", name, index);
  return text;
}

}  // namespace weft::python
