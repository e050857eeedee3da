#pragma once

#include <string_view>

#include <weft/strategies/binning/bins.hpp>

namespace weft::binning {

/// Keeps the items in input order. This is best when the items are of similar size, or when sorting
/// them would cost more than computing them.
struct None {
  static constexpr std::string_view kName = "none";
};

}  // namespace weft::binning
