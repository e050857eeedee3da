// Turns rows of results into a dict with a column for each field.
#pragma once

#include <nanobind/ndarray.h>

#include <cstddef>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "python/bindings/bindings.hpp"

namespace weft::python {

/// Returns a NumPy array of the values, which `owner` keeps alive.
nb::object numpy_array(void* values, std::size_t size, nb::dlpack::dtype type,
                       std::shared_ptr<void> owner);

/// Returns a str. Bytes that are not UTF-8 become surrogates, as in a file's name.
nb::object str_of(std::string_view text);

template <class Row>
class Columns {
 public:
  explicit Columns(std::span<const Row> rows) : rows_(rows) {}

  /// Adds an array of type T, with `field(row)` for each row.
  template <class T>
  Columns& numbers(const char* name, const auto& field) {
    const std::shared_ptr<T[]> values(new T[rows_.size()]);
    for (std::size_t i = 0; i < rows_.size(); ++i)
      values.get()[i] = static_cast<T>(std::invoke(field, rows_[i]));
    columns_[name] = numpy_array(values.get(), rows_.size(), nb::dtype<T>(), values);
    return *this;
  }

  /// Adds a list of str. Equal neighbours, such as contigs' names, share one object.
  Columns& texts(const char* name, const auto& field) {
    nb::list column;
    std::string latest;
    nb::object text = str_of(latest);
    for (const Row& row : rows_) {
      if (const auto& own = std::invoke(field, row); own != latest) text = str_of(latest = own);
      column.append(text);
    }
    columns_[name] = column;
    return *this;
  }

  const nb::dict& dict() const { return columns_; }

 private:
  std::span<const Row> rows_;
  nb::dict columns_;
};

}  // namespace weft::python
