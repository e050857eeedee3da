#pragma once

#include <cstddef>
#include <optional>

#include <weft/strategies/schedule.hpp>

#include "align/search/scope.hpp"

namespace gpualign::search {

/// The most queries in a batch, and the most of their bytes, as `ReadBatch::bytes` counts them.
struct BatchLimits {
  std::size_t queries;
  std::size_t bytes;
};

/// A batch is large enough to repay a pass over the database, and small enough that its hits fit in
/// the memory budget. `input_bytes` are those of all the queries, if they are known.
BatchLimits batch_limits(const Search& search, weft::Device device,
                         std::optional<std::size_t> input_bytes = {});

}  // namespace gpualign::search
