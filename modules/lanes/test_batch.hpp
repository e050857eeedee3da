#pragma once

#include <memory>
#include <span>
#include <utility>
#include <vector>

#include <weft/core/items.hpp>

namespace weft {

/// A batch for the tuner, as a lane kernel's `generate` or `load` returns it. It owns all that its
/// items' spans point to.
template <class In, class Context = NoContext>
struct TestBatch {
  std::vector<In> items;
  Context context{};
  std::vector<std::shared_ptr<const void>> kept;

  /// Returns a span of the values, which stays valid for as long as this batch or a copy of it.
  template <class T>
  std::span<const T> keep(std::vector<T> values) {
    const auto owned = std::make_shared<const std::vector<T>>(std::move(values));
    kept.push_back(owned);
    return *owned;
  }
};

}  // namespace weft
