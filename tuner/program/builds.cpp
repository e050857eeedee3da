#include "tuner/program/builds.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace weft::tuner {
namespace {

/// Returns the file's text if it is short and is made of whole lines, or else an empty string.
std::string lines_in(const std::filesystem::path& file) {
  constexpr std::size_t kMaxBytes = 1 << 22;
  if (tail_of(file, 1) != "\n") return {};
  const std::string text = tail_of(file, kMaxBytes);
  return text.size() < kMaxBytes ? text : "";
}

}  // namespace

Builds::Builds(const Command& command, std::vector<const Command*> users,
               std::filesystem::path folder, std::optional<double> seconds_allowed)
    : command_(command),
      users_(std::move(users)),
      folder_(std::move(folder)),
      seconds_allowed_(seconds_allowed) {}

bool Builds::can_alternate(const Settings& a, const Settings& b) const {
  return conflict_.empty() || command_.values_for(a) == command_.values_for(b);
}

const ProcessResult& Builds::prepare(Settings& point) {
  Build& build = builds_[command_.values_for(point)];
  if (build.folder.empty()) {
    build.folder = folder_ / fmt::format("build-{}", builds_.size());
    create_directory(build.folder);
  }
  point.emplace(kBuildDir, build.folder);
  if (build.result && build.result->outcome != Outcome::correct) return *build.result;
  if (command_.names(kBuildDir)) {
    if (!build.result) run(build, point);
    return *build.result;
  }

  Files used;
  for (const Command* user : users_) used.merge(user->files_for(point));
  const std::vector<std::filesystem::path> of_others = set_aside(used, build);
  const bool reusable = build.result && (conflict_.empty() || current_ == &build);
  if (!reusable || !put_back(of_others, build)) run_and_watch(build, point, used);
  current_ = &build;
  return *build.result;
}

/// Returns those of the `used` files that hold another build's output, having copied them for it.
std::vector<std::filesystem::path> Builds::set_aside(const Files& used, const Build& next) {
  std::vector<std::filesystem::path> of_others;
  for (const std::filesystem::path& file : used) {
    const auto found = outputs_.find(file);
    if (found == outputs_.end()) continue;
    const auto& [owner, stamp, lines, is_log] = found->second;
    if (owner == &next || is_log) continue;
    of_others.push_back(file);
    if (owner->copies.contains(file) || !stamp || stamp != FileStamp::of(file)) continue;
    const std::filesystem::path copy = owner->folder / std::to_string(owner->copies.size());
    copy_file(file, copy, std::filesystem::copy_options::overwrite_existing);
    owner->copies[file] = copy;
  }
  return of_others;
}

/// Returns false if a file has no copy, or if something other than a build has changed it.
bool Builds::put_back(std::span<const std::filesystem::path> files, Build& build) {
  for (const std::filesystem::path& file : files) {
    Output& output = outputs_.at(file);
    if (!build.copies.contains(file) || output.stamp != FileStamp::of(file)) return false;
    remove(file);
    copy_file(build.copies.at(file), file);
    output = {&build, FileStamp::of(file), lines_in(file)};
  }
  return true;
}

void Builds::run(Build& build, const Settings& point) {
  constexpr double kFirstSecondsAllowed = 3600;
  const std::filesystem::path log = folder_ / "build.log";
  const double allowed = longest_seconds_ ? 60 + 30 * *longest_seconds_ : kFirstSecondsAllowed;
  ProcessResult& result = build.result.emplace(run_process(command_.arguments_for(point),
                                                           {.output = log, .errors = log},
                                                           seconds_allowed_.value_or(allowed)));
  if (result.outcome == Outcome::correct) {
    longest_seconds_ = std::max(longest_seconds_.value_or(0), result.seconds);
  } else {
    result = {Outcome::uncompiled, "the build failed: " + result.fault};
  }
}

void Builds::run_and_watch(Build& build, const Settings& point, const Files& used) {
  Files named = command_.files_for(point);
  named.insert(used.begin(), used.end());
  const Files changed =
      files_changed_by([&] { run(build, point); }, named, std::filesystem::current_path());
  if (changed.empty() && build.result->outcome == Outcome::correct && builds_.size() > 1)
    conflict_ = "the tuner cannot see what the build writes";

  for (const std::filesystem::path& file : changed) {
    Output& output = outputs_[file];
    std::string lines = lines_in(file);
    const bool grew = !output.lines.empty() && lines.size() > output.lines.size() &&
                      lines.starts_with(output.lines);
    if (output.owner != nullptr && output.owner != &build && !grew && !used.contains(file))
      conflict_ = fmt::format("each build replaces {}", file.native());
    output = {&build, FileStamp::of(file), std::move(lines), grew};
  }
  // A build that leaves an output as it is, as make may, has found it right for these values too.
  for (const std::filesystem::path& file : used) {
    if (outputs_.contains(file)) outputs_.at(file).owner = &build;
  }
}

}  // namespace weft::tuner
