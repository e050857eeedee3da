#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <cstdio>
#include <cstdlib>
#include <optional>
#include <string>
#include <vector>

#include <weft/core/error.hpp>
#include <weft/core/plug_in.hpp>
#include <weft/kernels/stock.hpp>
#include <weft_designs/load.hpp>

#include "align/blueprint.hpp"
#include "align/gpu/back_end.hpp"
#include "align/stages/modules.hpp"
#include "tuner/describe.hpp"
#include "tuner/scaffold.hpp"
#include "tuner/verify.hpp"

namespace weft::tuner {
namespace {

constexpr const char* kExamples = R"(Examples:
  tuner check my.design
  tuner list map_reads.design --sample 5 --seed 1
  tuner show search.design --dot | dot -Tsvg > search.svg
  tuner verify seed_filter.design --set extend.link=fused
  tuner new my_kernel

Built in: map_reads, search, seed_filter, sort, fft, gemm and reduce, each with .design.)";

/// What the commands that take a design have in common.
class Request {
 public:
  std::optional<std::size_t> sample;
  std::uint64_t seed = 1;
  Registry registry;

  Request() {
    add_stock_kernels(registry);
    for (const bool exhaustive : {false, true}) gpualign::add_aligner_kernels(registry, exhaustive);
    gpus_.add_forms(registry);
  }

  CLI::App& takes_file(CLI::App* command) {
    command->add_option("DESIGN", file_, "A design file")->required()->type_name("FILE");
    return *command;
  }

  CLI::App& takes_space(CLI::App* command) {
    takes_file(command).add_option("--name", name_,
                                   "Which of the file's designs; the last by default");
    command->add_option("--set", settings_, "Pin a parameter; may be repeated")
        ->type_name("MODULE.PARAM=VALUE")
        ->allow_extra_args(false);
    for (const auto& [name, value] : kFeatures) {
      command->add_option(fmt::format("--{}", name), features_.*value)
          ->group("Features of the input, for the design's clauses");
    }
    return *command;
  }

  CLI::App& takes_points(CLI::App* command, const std::string& sample_help) {
    takes_space(command)
        .add_option("--sample", sample, sample_help)
        ->check(CLI::Range(0, 1'000'000))
        ->type_name("N");
    command->add_option("--seed", seed, "Of the random draws")
        ->check(CLI::NonNegativeNumber)
        ->type_name("S");
    return *command;
  }

  std::vector<designs::Space> all_spaces() { return designs::check(file_, registry, sources()); }

  designs::Space space() {
    features_.gpu = gpus_.count() > 0;
    return designs::load(file_, registry, sources(), name_).pinned(settings_).given(features_);
  }

 private:
  designs::Sources sources() {
    return {gpualign::built_in_designs(),
            [this](const auto& path) { load_plug_in(path, registry); }};
  }

  const gpualign::GpuBackEnd gpus_ = gpualign::linked_gpus();
  std::string file_;
  std::string name_;
  std::vector<std::string> settings_;
  Features features_;
};

void print_line(const std::string& line) { fmt::print("{}\n", line); }

void check(Request& request) {
  const std::vector<designs::Space> spaces = request.all_spaces();
  if (spaces.empty()) print_line("ok: no design of its own");
  for (const designs::Space& space : spaces) print_line("ok: " + summary_of(space));
}

void list(Request& request) {
  const designs::Space space = request.space();
  if (space.size() == 0) fmt::print(stderr, "tuner: {}\n", summary_of(space));
  if (request.sample) {
    for (const auto& point : space.sample(*request.sample, request.seed))
      print_line(space.settings_at(point));
    return;
  }
  for (designs::Count index; index < space.size(); index += 1)
    print_line(space.settings_at(space.at(index)));
}

void try_points(Request& request, std::size_t items) {
  constexpr std::size_t kUsualSample = 32;
  const designs::Space space = request.space();
  std::vector<designs::Point> points =
      space.sample(request.sample.value_or(kUsualSample), request.seed);
  std::ranges::sort(points);
  verify(space, points, request.registry, items, request.seed, print_line);
}

void start_project(const std::string& folder) {
  const auto prefix = std::filesystem::canonical("/proc/self/exe").parent_path().parent_path();
  const std::string name = write_project(folder, prefix);
  fmt::print(
      "The kernel is in {0}.hpp, and its alternates are in {0}.design. In that folder, run:\n"
      "  cmake -B build && cmake --build build\n  tuner verify {0}.design\n  build/demo\n",
      name);
}

void run(int argc, const char* const* argv) {
  Request request;
  bool dot = false;
  std::size_t items = 100'000;
  std::string folder;

  CLI::App app("Checks design files, and lists and tries the points of their spaces.", "tuner");
  app.footer(kExamples)->require_subcommand(1)->set_version_flag("--version",
                                                                 "tuner " WEFT_VERSION);
  const auto command = [&](const char* name, const char* help, std::function<void()> action) {
    return app.add_subcommand(name, help)->footer("")->callback(std::move(action));
  };
  const auto show = [&] { fmt::print("{}", (dot ? graphviz_of : text_of)(request.space())); };
  request.takes_file(command("check", "Find the first mistake in a file", [&] { check(request); }));
  request.takes_points(
      command("list", "Print each point that can run here, as settings", [&] { list(request); }),
      "Only this many, drawn uniformly");
  request.takes_space(command("show", "Print the graph and the size of its space", show))
      .add_flag("--dot", dot, "As Graphviz");
  request
      .takes_points(
          command("verify", "Run points on a generated batch, against the scalar reference",
                  [&] { try_points(request, items); }),
          "How many points; 32 by default")
      .add_option("--items", items, "In the batch")
      ->check(CLI::Range(0, 100'000'000))
      ->capture_default_str();
  command("new", "Write a project with a custom module, ready to build",
          [&] { start_project(folder); })
      ->add_option("NAME", folder, "Its folder")
      ->required();
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& answered) {
    app.exit(answered);
  } catch (const CLI::ParseError& error) {
    throw Error("{} (see --help)", error.what());
  }
  if (std::fflush(stdout) != 0) throw Error("cannot write to standard output");
}

}  // namespace
}  // namespace weft::tuner

int main(int argc, char** argv) {
  try {
    weft::tuner::run(argc, argv);
    return EXIT_SUCCESS;
  } catch (const weft::designs::Mistake& mistake) {
    std::fprintf(stderr, "%s\n", mistake.what());
  } catch (const std::exception& error) {
    std::fprintf(stderr, "tuner: error: %s\n", error.what());
  }
  return EXIT_FAILURE;
}
