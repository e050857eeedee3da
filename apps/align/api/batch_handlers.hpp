#pragma once

#include <algorithm>
#include <functional>
#include <iterator>
#include <optional>
#include <utility>
#include <vector>

namespace gpualign {

/// What the caller of a StreamAligner or a StreamSearcher does with each batch. `Found` is what the
/// graph finds, and `Results` is the caller's own form of it. A few `Results` objects are reused.
template <class Found, class Results>
struct BatchHandlers {
  /// Is called for each slice of a batch, in order. Several threads call it, each for its batch.
  std::function<void(Found&, Results&)> add;

  /// Is called after a batch's last `add`, on the same thread.
  std::function<void(Results&)> finish = [](Results&) {};

  /// Is called for one batch at a time, in the order of the input, and must leave the results
  /// empty. `done` is the fraction of the input that is done, if its size is known.
  std::function<void(Results&, std::optional<double> done)> write;
};

/// A `write` handler that moves the results of every batch to the end of `all`.
template <class Result>
auto append_to(std::vector<Result>& all) {
  return [&all](std::vector<Result>& batch, std::optional<double>) {
    std::ranges::move(std::exchange(batch, {}), std::back_inserter(all));
  };
}

}  // namespace gpualign
