#pragma once

#include <CLI/CLI.hpp>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include <weft/select/tables.hpp>

#include "tuner/cli/host.hpp"
#include "tuner/cli/whole_number.hpp"

namespace weft::tuner {

/// The arguments that the subcommands share, and the designs and inputs that are loaded from them.
class Request {
 public:
  explicit Request(Host host) : host_(std::move(host)) {}

  std::string file;  ///< the design file
  std::string store_file = default_store();
  std::string output;
  std::uint64_t seed = 1;
  std::string name;  ///< of one of the file's designs
  std::vector<std::string> pinned;
  std::vector<std::string> forbidden;
  Objective objective;
  InputRequest input;

  // Each of these adds a group of options to a subcommand.
  CLI::Option* takes_file(CLI::App& command);
  CLI::Option* takes_space(CLI::App& command);  ///< the file, and options that narrow its space
  void takes_inputs(CLI::App& command);
  void takes_store(CLI::App& command);
  void takes_seed(CLI::App& command);
  void takes_objective(CLI::App& command, const char* help);

  const Host& host() const { return host_; }
  const Features& stated() const { return features_; }
  bool narrows() const { return !name.empty() || !pinned.empty() || !forbidden.empty(); }

  /// Returns the space of each design in a file.
  std::vector<designs::Space> spaces_in(const std::string& design_file);

  /// Loads the design that the arguments name. It may be called only once.
  Subject subject();
  Subject subject_of(const designs::Space& whole);

  std::vector<Input> inputs_for(const Subject& subject) const;

  /// Returns false for a design that can run only as part of another, and so has no inputs.
  bool has_inputs_for(const Subject& subject) const;
  Machine calibrate();

  /// Throws if writing `target` would replace a file that the command reads.
  void expect_free(const std::filesystem::path& target) const;

  /// The same, and throws too unless `target` is a file in a folder that exists.
  void expect_writable(const std::filesystem::path& target) const;

 private:
  designs::Sources sources();
  bool has_gpu();

  Host host_;
  Features features_;
  std::vector<std::string> design_files_;  ///< the design file, and those that it imports
  std::vector<std::string> plug_ins_;
  std::optional<bool> gpu_;
};

/// Adds a subcommand that runs `action`. Returns it with its own options, which live as long as it
/// does.
template <class Options>
std::pair<CLI::App&, Options&> add_command(CLI::App& app, const char* name, const char* help,
                                           Request& request,
                                           void (*action)(Request&, const Options&)) {
  const auto options = std::make_shared<Options>();
  CLI::App* const command = app.add_subcommand(name, help);
  command->footer("")->callback([&request, options, action] { action(request, *options); });
  return {*command, *options};
}

/// Adds an option that takes one of `words`, and sets `value` to the enumerator with that index.
template <class Enum>
CLI::Option* add_choice(CLI::App& command, const char* flag, Enum& value,
                        std::span<const std::string_view> words, const char* help) {
  const auto set = [&value, words](const std::string& word) {
    value = static_cast<Enum>(std::ranges::find(words, word) - words.begin());
  };
  return command.add_option_function<std::string>(flag, set, help)
      ->check(CLI::IsMember(std::vector<std::string>(words.begin(), words.end())))
      ->type_name("");
}

void add_design_commands(CLI::App& app, Request& request);
void add_explore_command(CLI::App& app, Request& request);
void add_predict_commands(CLI::App& app, Request& request);
void add_replay_command(CLI::App& app, Request& request);
void add_store_commands(CLI::App& app, Request& request);

}  // namespace weft::tuner
