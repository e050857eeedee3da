#pragma once

#include <memory>
#include <span>

namespace weft {

/// The end of a graph, which can keep items where a GPU has put them, and so save a copy.
template <class T>
class OutputKeeper {
 public:
  virtual ~OutputKeeper() = default;

  /// The items are valid for as long as `owner` is held.
  virtual void keep(std::span<T> items, std::shared_ptr<void> owner) = 0;
};

}  // namespace weft
