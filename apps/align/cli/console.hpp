#pragma once

#include <chrono>
#include <optional>
#include <string_view>
#include <utility>

#include "align/job/job.hpp"

namespace gpualign {

/// What the user sees on standard error. Progress shows only on a terminal.
class Console {
 public:
  explicit Console(int verbosity);
  Console(const Console&) = delete;
  Console& operator=(const Console&) = delete;
  ~Console() { erase_progress(); }

  void warn(std::string_view message);
  void note(std::string_view message);
  void show_progress(const Tally& tally, std::optional<double> done);
  void summarise(const Outcome& outcome, bool paired);

 private:
  void erase_progress();

  const bool warns_;
  const bool quiet_;
  const bool shows_progress_;
  bool progress_on_screen_ = false;
  std::chrono::steady_clock::time_point next_progress_;

  /// The time of the first report of progress, and the fraction that was done then.
  std::optional<std::pair<std::chrono::steady_clock::time_point, double>> first_progress_;
};

}  // namespace gpualign
