#pragma once

#include <optional>
#include <string>

#include "tuner/store/trial.hpp"

namespace weft::tuner {

/// Shows the best trial so far, on standard error. A terminal gets one line that is redrawn, and a
/// log gets a line for each improvement. Both get a line for each failure.
class Progress {
 public:
  explicit Progress(bool quiet);

  void begin(const Setup& setup, const std::string& input, std::optional<std::size_t> budget);
  void advance(std::size_t tried, const Trial& last, const Trial* best);
  void finals(const Study& study) const;
  void end() const;

 private:
  void show(const std::string& line, bool lasting) const;

  const bool quiet_;
  const bool terminal_;
  Setup setup_;
  std::string title_;
  std::optional<std::size_t> budget_;
  std::optional<Trial> first_;  ///< the first trial that succeeded
};

}  // namespace weft::tuner
