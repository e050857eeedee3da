// The flags that say how alignments are scored, and which reads are long.
#pragma once

#include <CLI/CLI.hpp>

#include "align/options.hpp"

namespace gpualign {

void add_scoring(CLI::App& app, Options& options);

/// Once the flags are parsed. A score that was given holds for short and long reads alike.
void settle_scoring(const CLI::App& app, Options& options);

}  // namespace gpualign
