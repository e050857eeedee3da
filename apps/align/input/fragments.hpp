#pragma once

#include <cstddef>

#include "align/input/reads.hpp"

namespace gpualign {

/// Reads as the items of a weft::Runner, which may cut them into slices. A pair is one item.
struct Fragments {
  Reads reads;

  std::size_t size() const { return reads.fragments(); }
  std::size_t work() const { return reads.bases.size(); }

  Fragments subspan(std::size_t first, std::size_t count) const {
    Reads rest = reads;
    rest.take(first);
    return {rest.take(count)};
  }
};

}  // namespace gpualign
