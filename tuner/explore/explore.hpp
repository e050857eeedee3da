#pragma once

#include <optional>
#include <vector>

#include "tuner/explore/progress.hpp"
#include "tuner/explore/tuning_session.hpp"

namespace weft::tuner {

/// Searches each input in turn, with those before as priors. Then each holds its finals, where the
/// others' winners run too, so that the predictor learns how all of them fare everywhere.
std::vector<Finding> explore(const Subject& subject, std::span<const Input> inputs,
                             const Brief& brief, std::optional<double> seconds,
                             const Machine& machine, Store& store, Progress& progress);

/// The one point to use for all the inputs. Throws if no point ran.
Settings overall_winner(std::span<const Finding> findings);

/// Keeps the table that a kernel's plain call reads, if the design is of that kernel alone.
void publish_table(const Subject& subject, const Store& store, const std::filesystem::path& file);

}  // namespace weft::tuner
