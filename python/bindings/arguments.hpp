// Copies text and options out of Python's objects. Errors name the argument.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "python/bindings/bindings.hpp"

namespace weft::python {

/// Returns `texts[index]`, which is a str or bytes. The view lasts as long as that object does.
/// `name` is that of the list.
std::string_view text_at(const nb::list& texts, std::size_t index, std::string_view name);

/// The same for letters or qualities, which must be ASCII.
std::string_view ascii_at(const nb::list& texts, std::size_t index, std::string_view name);

/// A path is passed as bytes, as os.fsencode gives them.
inline std::string path_of(const nb::bytes& path) { return {path.c_str(), path.size()}; }

/// Sets `option` to `options[name]`, unless that is None.
template <class T>
void read_option(const nb::dict& options, const char* name, T& option) {
  const nb::object value = options[name];
  if (!value.is_none()) option = nb::cast<T>(value);
}

}  // namespace weft::python
