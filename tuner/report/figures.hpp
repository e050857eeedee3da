// The figures of `tuner report`. Each function returns HTML: a figure with its caption.
#pragma once

#include <span>
#include <string>

#include <weft/select/table.hpp>

#include "tuner/store/verdict.hpp"

namespace weft::tuner {

/// `body` is HTML. `title` and `caption` are plain text, and are escaped.
std::string figure(std::string_view title, std::string_view body, std::string_view caption);

/// The table that leads the report, with a row for each study.
std::string verdicts_table(std::span<const Study> studies);

/// The finalists' gains with their error bars.
std::string finals_figure(const Verdict& verdict);

// These need a study with at least one successful trial. `standings` is from Study::standings. The
// last three return nothing if the trials lack what they show.
std::string progress_figure(const Study& study);
std::string effects_figure(std::span<const Trial> standings);
std::string forecast_figure(const Study& study);
std::string occupancy_figure(const Trial& best);
std::string trade_off_figures(std::span<const Trial> standings);

/// Shows which design wins on which input, and the features that distinguish those inputs.
std::string winners_figures(const Table& table);

}  // namespace weft::tuner
