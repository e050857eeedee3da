#pragma once

#include <algorithm>
#include <cstddef>
#include <span>

#include <weft/strategies/schedule.hpp>

namespace weft {

/// How a module runs its kernel, as far as the machine model (model.hpp) can tell.
struct Execution {
  Schedule schedule;
  std::size_t firing;  ///< the most items in one run of the module
  std::size_t workers;
  std::size_t vector_bytes;
};

/// Calls `visit` with consecutive parts of `all`, each of `size` elements except perhaps the last.
template <class T>
void for_each_chunk(std::span<T> all, std::size_t size, const auto& visit) {
  for (std::size_t begin = 0; begin < all.size(); begin += size)
    visit(all.subspan(begin, std::min(size, all.size() - begin)));
}

}  // namespace weft
