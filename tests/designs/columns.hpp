#pragma once

#include <string_view>

#include <weft_designs/load.hpp>

namespace weft::testing {

/// Loads a design whose kernels pass on an `int`, declare columns, and cannot run.
inline designs::Space space_with_columns(std::string_view text) {
  using enum ColumnUse::Access;
  Registry registry;
  const auto add = [&](const std::string& name, const std::vector<ColumnUse>& columns) {
    registry.add(name, {.input_type = "int", .channels = {{"out", "int"}}, .columns = columns});
  };
  add("writer", {{"sums", "int", false, writes}});
  add("reader", {{"sums", "int", false, reads}, {"lists", "char", true, reads_if_written}});
  add("float_writer", {{"sums", "float", false, writes}});
  registry.add("fork", {.input_type = "int", .channels = {{"left", "int"}, {"right", "int"}}});
  return designs::load("built-in:t", registry, {{{"t", text}}});
}

}  // namespace weft::testing
