#pragma once

#include <nlohmann/json.hpp>
#include <string>

#include "tuner/store/trial.hpp"

namespace weft::tuner {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ModuleCount, module, items, occupancy, seconds)

/// Returns the JSON as one line. Bytes that are not UTF-8, as in some file names, are replaced.
inline std::string dumped(const nlohmann::json& json) {
  return json.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

}  // namespace weft::tuner
