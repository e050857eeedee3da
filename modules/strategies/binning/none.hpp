#pragma once

#include <string_view>

#include <weft/strategies/binning/bins.hpp>

namespace weft::binning {

/// Leaves the items as they came. Best when they are alike, or cheaper than sorting them.
struct None {
  static constexpr std::string_view kName = "none";
};

}  // namespace weft::binning
