#pragma once

#include <string_view>

#include <weft/core/name.hpp>

namespace weft {

/// One of a module's outputs: the type of its items, and the name that a design links it by.
template <class T, Name kName = "out">
struct Channel {
  using Item = T;
  static constexpr std::string_view name() { return kName.view(); }
};

}  // namespace weft
