#pragma once

#include <optional>
#include <vector>

#include <weft/select/machine.hpp>

#include "tuner/explore/progress.hpp"
#include "tuner/explore/subject.hpp"
#include "tuner/explore/tuning_session.hpp"

namespace weft::tuner {

/// Tunes `count` tunables of one setup, which `make` returns one at a time. It first searches each
/// in turn, with the earlier ones as priors. Then it runs each one's finals, which include the
/// winners of the others, so that the predictor learns how every winner performs on every input.
std::vector<TuningResult> explore_each(
    std::size_t count, const std::function<std::shared_ptr<Tunable>(std::size_t)>& make,
    const SearchOptions& options, std::optional<double> seconds, Store& store, Progress& progress);

/// Tunes the subject on each input.
std::vector<TuningResult> explore(const Subject& subject, std::span<const Input> inputs,
                                  const SearchOptions& options, std::optional<double> seconds,
                                  const Machine& machine, Store& store, Progress& progress);

/// Returns the single point to use for all the inputs. Throws if no point ran correctly on all.
Settings overall_winner(std::span<const TuningResult> results);

/// If the design is a single kernel, writes its table beside the store `file`. A call of that
/// kernel with no schedule reads the table to choose one.
void publish_table(const Subject& subject, const Store& store, const std::filesystem::path& file);

}  // namespace weft::tuner
