// The subcommands check, list, show, verify and new.
#include <fmt/core.h>

#include <weft/pipeline/testbed.hpp>

#include "tuner/cli/request.hpp"
#include "tuner/describe.hpp"
#include "tuner/scaffold.hpp"
#include "tuner/verify.hpp"

namespace weft::tuner {
namespace {

struct DesignOptions {
  std::optional<std::size_t> sample;
  std::size_t items = 100'000;
  std::optional<std::string> file;
  bool dot = false;
  std::string folder;
};

void print_line(const std::string& line) { fmt::print("{}\n", line); }

void check(Request& request, const DesignOptions& /*options*/) {
  const std::vector<designs::Space> spaces = request.spaces_in(request.file);
  if (spaces.empty()) print_line("ok: no design of its own");
  for (const designs::Space& space : spaces)
    fmt::print("ok: {}\n{}", summary_of(space), note_on_part(space));
}

void list(Request& request, const DesignOptions& options) {
  const designs::Space space = request.subject().space;
  if (space.size() == 0) fmt::print(stderr, "tuner: {}\n", summary_of(space));
  if (options.sample) {
    for (const auto& point : space.sample(*options.sample, request.seed))
      print_line(space.settings_at(point));
    return;
  }
  for (designs::Count index; index < space.size(); index += 1)
    print_line(space.settings_at(space.at(index)));
}

void show(Request& request, const DesignOptions& options) {
  fmt::print("{}", (options.dot ? graphviz_of : text_of)(request.subject().space));
}

void try_points(Request& request, const DesignOptions& options) {
  constexpr std::size_t kDefaultSample = 32;
  const designs::Space space = request.subject().space;
  std::vector<designs::Point> points =
      space.sample(options.sample.value_or(kDefaultSample), request.seed);
  std::ranges::sort(points);
  const Registry& registry = request.host().registry;
  const Design design = space.design();
  verify(space, points, registry,
         options.file ? load_input(design, registry, *options.file)
                      : generator_of(design, registry).generate(options.items, request.seed),
         print_line);
}

void start_project(Request& /*request*/, const DesignOptions& options) {
  fmt::print(
      "The kernel is in {0}.hpp, and its alternates are in {0}.design. In that folder, run:\n"
      "  cmake -B build && cmake --build build\n  tuner verify {0}.design\n  build/demo\n",
      write_project(options.folder, install_prefix()));
}

}  // namespace

void add_design_commands(CLI::App& app, Request& request) {
  const auto with_points = [&](const char* name, const char* help, auto action,
                               const char* sample_help) {
    const auto added = add_command(app, name, help, request, action);
    request.takes_space(added.first)->required();
    added.first.add_option("--sample", added.second.sample, sample_help)
        ->check(CLI::Range(0, 1'000'000))
        ->type_name("N");
    request.takes_seed(added.first);
    return added;
  };
  request
      .takes_file(
          add_command(app, "check", "Find the first mistake in a file", request, check).first)
      ->required();
  with_points("list", "Print each point that can run here, as settings", list,
              "Only this many, drawn uniformly");

  const auto [shows, of_show] =
      add_command(app, "show", "Print the graph and the size of its space", request, show);
  request.takes_space(shows)->required();
  shows.add_flag("--dot", of_show.dot, "As Graphviz");

  const auto [verifies, of_verify] =
      with_points("verify", "Run points on a batch, against the scalar reference", try_points,
                  "How many points; 32 by default");
  CLI::Option* const file = verifies.add_option("FILE", of_verify.file,
                                                "The batch's items; by default they are generated");
  verifies.add_option("--items", of_verify.items, "In a generated batch")
      ->excludes(file)
      ->check(CLI::Range(0, 100'000'000))
      ->capture_default_str();

  const auto [starts, of_new] = add_command(
      app, "new", "Write a project with a custom module, ready to build", request, start_project);
  starts.add_option("NAME", of_new.folder, "Its folder")->required();
}

}  // namespace weft::tuner
