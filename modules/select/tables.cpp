#include <weft/select/tables.hpp>

#include <fmt/core.h>

#include <cstdlib>
#include <initializer_list>
#include <utility>

namespace weft {

std::string_view build_digest() {
  return
#include "weft_digest.inc"
      ;
}

std::filesystem::path default_store() {
  for (const auto& [variable, rest] : {std::pair{"WEFT_STORE", ""},
                                       {"XDG_DATA_HOME", "/weft/trials.db"},
                                       {"HOME", "/.local/share/weft/trials.db"}}) {
    const char* const value = std::getenv(variable);
    if (value != nullptr && *value != '\0') return std::string(value) + rest;
  }
  return {};
}

std::filesystem::path table_beside(const std::filesystem::path& store, std::string_view kernel) {
  return fmt::format("{}.tables/{}-{}.csv", store.native(), kernel, build_digest());
}

std::optional<Table> shipped_table(std::string_view design) {
  const std::initializer_list<std::pair<std::string_view, std::string_view>> files{
#include "tables.inc"
  };
  for (const auto& [name, text] : files) {
    if (name == fmt::format("{}.csv", design)) return Table::parse(text);
  }
  return std::nullopt;
}

}  // namespace weft
