#include "align/cli/console.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <utility>

#include "align/files/printable.hpp"
#include "align/mapping/read_kind.hpp"

namespace gpualign {
namespace {

constexpr const char* kEraseLine = "\r\x1b[K";

double percent(std::uint64_t part, std::uint64_t whole) {
  return 100.0 * static_cast<double>(part) / static_cast<double>(std::max<std::uint64_t>(whole, 1));
}

/// A log that cannot be written is no reason to give up the run.
template <class... Args>
void say(fmt::format_string<Args...> format, Args&&... args) {
  std::fputs(fmt::format(format, std::forward<Args>(args)...).c_str(), stderr);
}

}  // namespace

Console::Console(int verbosity)
    : warns_(verbosity >= 2),
      quiet_(verbosity < 3),
      shows_progress_(!quiet_ && ::isatty(STDERR_FILENO) != 0) {}

void Console::warn(std::string_view message) {
  erase_progress();
  if (warns_) say("gpualign: warning: {}\n", message);
}

void Console::note(std::string_view message) {
  erase_progress();
  if (!quiet_) say("gpualign: {}\n", message);
}

void Console::show_progress(const Tally& tally, std::optional<double> done) {
  constexpr int kBarWidth = 30;
  const auto now = std::chrono::steady_clock::now();
  if (!shows_progress_ || now < next_progress_) return;
  next_progress_ = now + std::chrono::milliseconds(100);
  progress_on_screen_ = true;
  std::string bar;
  if (done) {
    const std::string filled(static_cast<std::size_t>(*done * kBarWidth), '#');
    bar = fmt::format("[{:.<{}}] {:3.0f}%  ", filled, kBarWidth, 100 * *done);
    if (!first_progress_) first_progress_.emplace(now, *done);
    if (const auto [since, done_then] = *first_progress_; *done > done_then) {
      const std::chrono::duration<double> elapsed = now - since;
      bar += duration_text(elapsed.count() * (1 - *done) / (*done - done_then)) + " left  ";
    }
  }
  say("{}{}{} reads, {:.1f}% mapped", kEraseLine, bar, tally.reads,
      percent(tally.mapped, tally.reads));
}

void Console::summarise(const Outcome& outcome, bool paired) {
  erase_progress();
  const auto& [reads, mapped, proper, lost_modifications] = outcome.tally;
  if (lost_modifications > 0) {
    warn(
        fmt::format("reads whose MM, ML and MN tags do not fit their bases, as after trimming or "
                    "hard clipping, were written without them: {}",
                    lost_modifications));
  }
  if (quiet_) return;
  say("gpualign: {} reads, {:.2f}% mapped", reads, percent(mapped, reads));
  if (paired || proper > 0) say(", {:.2f}% in proper pairs", percent(proper, reads));
  std::uint64_t duplicates = 0;
  for (const DuplicateCounts& library : outcome.duplicates)
    duplicates += library.single_duplicates + library.paired_duplicates;
  if (!outcome.duplicates.empty()) say(", {:.2f}% duplicates", percent(duplicates, reads));
  const char* lead = "; insert size";
  for (const InsertMode& mode : outcome.library.modes()) {
    if (mode.samples == 0) continue;
    say("{} {} +/- {}", std::exchange(lead, " and"), mode.mean, mode.deviation);
    if (mode.orientation != Orientation::inward) say(" ({})", name_of(mode.orientation));
  }
  if (const std::optional<ReadKind> kind = outcome.options.kind) {
    say("\ngpualign: kind of reads: {}", name_of(*kind));
    if (const ErrorRate errors = outcome.options.typical_errors; errors != kUnknownErrors)
      say(", with {:.1f}% errors", static_cast<double>(errors) / kPercent);
  }
  say("\ngpualign: {:.2f} s for the reference, {:.2f} s for the reads\n", outcome.reference_seconds,
      outcome.mapping_seconds);
  if (outcome.devices.size() == 1 && outcome.devices.front().name == weft::kCpuName) return;
  for (const weft::DeviceShare& share : outcome.devices) {
    say("gpualign: {:.1f}% of the reads on {}\n",
        percent(share.items * outcome.reads_per_item, reads), share.name);
  }
}

void Console::erase_progress() {
  if (std::exchange(progress_on_screen_, false)) std::fputs(kEraseLine, stderr);
}

}  // namespace gpualign
