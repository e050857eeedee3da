#pragma once

#include <filesystem>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "tuner/search/search_space.hpp"

namespace weft::tuner {

/// The placeholder for a folder that belongs to one build.
inline constexpr const char* kBuildDir = "build_dir";

/// A shell command in which `{NAME}` stands for a parameter's value.
///
/// A value is never put into the command's text. It is passed to the shell as an argument, and the
/// placeholder becomes a quoted reference to that argument. So it is one word, or none if it is
/// empty, and its quotes, blanks and `$` signs mean nothing.
class Command {
 public:
  /// `flag` names the command in errors. Throws at an unknown placeholder or an unclosed quote, or
  /// if a value with special characters would be read by a second shell, as in `sh -c '... {x}'`.
  Command(std::string_view flag, std::string text, std::span<const Axis> axes);

  const std::string& text() const { return text_; }
  bool names(std::string_view placeholder) const;

  /// Returns the name of the program or script that the command runs, without its folder.
  std::string program() const;

  /// Returns the value of each placeholder. A parameter that is absent has its first value.
  std::vector<std::string> values_for(const Settings& settings) const;

  /// Returns the argument list that runs the command.
  std::vector<std::string> arguments_for(const Settings& settings) const;

  /// Returns the absolute paths that the command's words may mean, whether or not they exist.
  std::set<std::filesystem::path> files_for(const Settings& settings) const;

 private:
  void add_placeholder(const std::string& name, char quote, std::span<const Axis> axes);

  std::string flag_;
  std::string text_;
  std::string script_;
  std::vector<std::string> words_{""};  ///< without their quotes, and with their placeholders
  std::vector<std::pair<std::string, std::string>> placeholders_;  ///< names and first values
};

}  // namespace weft::tuner
