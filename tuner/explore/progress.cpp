#include "tuner/explore/progress.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <weft_designs/language/text.hpp>

namespace weft::tuner {
namespace {

std::string title_of(const Setup& setup, const std::string& input) {
  if (setup.digest.starts_with(kOfProgram)) return setup.design;
  return fmt::format("{} on {}", setup.design, input);
}

}  // namespace

Progress::Progress(bool quiet) : quiet_(quiet), terminal_(isatty(STDERR_FILENO) != 0) {}

void Progress::begin(const Setup& setup, const std::string& input,
                     std::optional<std::size_t> budget) {
  setup_ = setup;
  title_ = title_of(setup, input);
  budget_ = budget;
  first_.reset();
  show(title_, false);
}

void Progress::advance(std::size_t tried, const Trial& last, const Trial* best) {
  const std::string count = budget_ ? fmt::format("{}/{}", tried, *budget_) : std::to_string(tried);
  if (!last.succeeded()) {
    show(fmt::format("{}: trial {} {} ({}): {}", title_, count, name_of(last.outcome), last.fault,
                     changes_of(last.settings, {})),
         true);
  }
  if (best == nullptr) return;
  if (!first_) first_ = *best;
  show(fmt::format("{}: trial {}, best so far {} {}", title_, count,
                   cost_text(best->cost, setup_.objective),
                   changes_of(best->settings, first_->settings)),
       !terminal_ && last.settings == best->settings);
}

void Progress::finals(const Study& study) const {
  show(title_of(study.setup, study.input) + ": finals", false);
}

void Progress::end() const { show("", false); }

void Progress::show(const std::string& line, bool lasting) const {
  if (quiet_ || (!terminal_ && !lasting)) return;
  const std::string text = designs::printable(line);
  if (lasting) {
    fmt::print(stderr, "{}{}\n", terminal_ ? "\r\x1b[K" : "", text);
  } else {
    fmt::print(stderr, "\r\x1b[K\x1b[?7l{}\x1b[?7h", text);  // with wrapping off
  }
}

}  // namespace weft::tuner
