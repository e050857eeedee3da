// Runs a program's build once for each distinct set of the values that the build names.
//
// Points take turns, so an earlier build must be usable after a later one. That is so if each
// writes into its own {build_dir}. Otherwise the tuner watches what the builds write:
//
//   - A file that the run or the check names, as in `cc -o a.out` and `./a.out`, is copied aside
//     before another build replaces it, and is put back when it is needed.
//   - A file that only gains lines is a log, and is left alone.
//   - If a build replaces any other file of an earlier build, or writes nothing that can be seen,
//     then there is no telling what the program would run with. From then on it is built again at
//     each change of values.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "tuner/program/command.hpp"
#include "tuner/program/file_stamps.hpp"
#include "tuner/program/process.hpp"

namespace weft::tuner {

class Builds {
 public:
  /// `users` are the commands that use what is built. All the commands must outlive this. The
  /// builds' folders and copies go into `folder`.
  Builds(const Command& command, std::vector<const Command*> users, std::filesystem::path folder,
         std::optional<double> seconds_allowed);

  /// Makes the point's build ready to run, and adds its {build_dir} to the settings. Returns how
  /// that build ended. One that failed is not tried again.
  const ProcessResult& prepare(Settings& point);

  /// Whether going from one of these points to the other needs no build, once both have had one.
  bool can_alternate(const Settings& a, const Settings& b) const;

  /// Why each change of values needs a new build, or an empty string if it does not.
  const std::string& conflict() const { return conflict_; }

 private:
  struct Build {
    std::filesystem::path folder;
    std::optional<ProcessResult> result;
    std::map<std::filesystem::path, std::filesystem::path> copies;  ///< of its outputs
  };

  /// A file that a build has written.
  struct Output {
    Build* owner = nullptr;  ///< the build that its contents belong to
    std::optional<FileStamp> stamp;
    std::string lines;  ///< its text, if that could be the start of a log
    bool is_log = false;
  };

  std::vector<std::filesystem::path> set_aside(const Files& used, const Build& next);
  bool put_back(std::span<const std::filesystem::path> files, Build& build);
  void run(Build& build, const Settings& point);
  void run_and_watch(Build& build, const Settings& point, const Files& used);

  const Command& command_;
  const std::vector<const Command*> users_;
  const std::filesystem::path folder_;
  const std::optional<double> seconds_allowed_;
  std::optional<double> longest_seconds_;  ///< of the builds that succeeded

  std::map<std::vector<std::string>, Build> builds_;  ///< by the values that the command names
  std::map<std::filesystem::path, Output> outputs_;
  const Build* current_ = nullptr;
  std::string conflict_;
};

}  // namespace weft::tuner
