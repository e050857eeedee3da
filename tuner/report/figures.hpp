// Each is a piece of HTML: a figure with its caption, or a sentence on why there is none.
#pragma once

#include <span>
#include <string>

#include <weft/select/table.hpp>

#include "tuner/store/trial.hpp"

namespace weft::tuner {

/// `body` is HTML, and the rest is text.
std::string figure(std::string_view title, std::string_view body, std::string_view caption);

// A trial of the study must have succeeded. `standings` are its own.
std::string progress_figure(const Study& study);
std::string forecast_figure(const Study& study);
std::string effects_figure(std::span<const Trial> standings);
std::string occupancy_figure(const Trial& best);
std::string trade_off_figures(std::span<const Trial> standings);

/// Which design wins on which input, and the features that tell those inputs apart.
std::string winners_figures(const Table& table);

}  // namespace weft::tuner
