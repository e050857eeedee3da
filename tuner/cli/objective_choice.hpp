#pragma once

#include <CLI/CLI.hpp>

#include "tuner/exchange/recorded.hpp"

namespace weft::tuner {

/// Adds the options that override the objective of another tuner's file.
inline void add_objective_choice(CLI::App& command, ObjectiveChoice& choice) {
  command.add_option("--objective", choice.name, "A recorded measure; the file's own by default")
      ->type_name("NAME");
  CLI::Option* const maximise = command.add_flag_callback(
      "--maximise,--maximize", [&choice] { choice.maximised = true; }, "A greater value is better");
  command
      .add_flag_callback(
          "--minimise,--minimize", [&choice] { choice.maximised = false; },
          "A smaller value is better")
      ->excludes(maximise);
}

}  // namespace weft::tuner
