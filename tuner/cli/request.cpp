#include "tuner/cli/request.hpp"

#include <fmt/core.h>

#include <sstream>

#include <weft/core/error.hpp>
#include <weft/core/plug_in.hpp>
#include <weft/core/text.hpp>
#include <weft/pipeline/testbed.hpp>
#include <weft_designs/load.hpp>

#include "tuner/store/identity.hpp"
#include "tuner/trials/child.hpp"

namespace weft::tuner {
namespace {

constexpr double kSecondsToOpenAGpu = 60;

}  // namespace

CLI::Option* Request::takes_file(CLI::App& command) {
  return command.add_option("DESIGN", file, "A design file")->type_name("FILE");
}

CLI::Option* Request::takes_space(CLI::App& command) {
  CLI::Option* const design = takes_file(command);
  command.add_option("--name", name, "Which of the file's designs; the last by default");
  command.add_option("--set", pinned, "Pin a parameter; may be repeated")
      ->type_name("MODULE.PARAM=VALUE")
      ->allow_extra_args(false);
  command.add_option("--forbid", forbidden, "Rule out a value; may be repeated")
      ->type_name("MODULE.PARAM=VALUE")
      ->allow_extra_args(false);
  for (const auto& [feature, value] : kFeatures) {
    command.add_option(fmt::format("--{}", feature), features_.*value)
        ->check(CLI::Range(0.0, 1e18).description(""))
        ->group("Features of the input");
  }
  return design;
}

void Request::takes_inputs(CLI::App& command) {
  command.add_option("INPUTS", input.files, "Reads and their mates, or files of lengths")
      ->type_name("FILE");
  command.add_option("--db", input.database, "The reference for the reads")->type_name("FILE");
  command.add_option("--workload", input.workload, "A generated input, a family of them, or all")
      ->type_name("NAME")
      ->excludes("INPUTS");
  command.add_option("--items", input.items, "In a generated batch, or of the reads")
      ->transform(whole_number(1, 1 << 24))
      ->type_name("N");
}

void Request::takes_store(CLI::App& command) {
  command
      .add_option("--store", store_file,
                  "The trials; $WEFT_STORE or ~/.local/share/weft/trials.db by default")
      ->type_name("FILE");
}

void Request::takes_seed(CLI::App& command) {
  command.add_option("--seed", seed, "Of the random draws")
      ->check(CLI::NonNegativeNumber.description(""))
      ->type_name("S");
}

void Request::takes_objective(CLI::App& command, const char* help) {
  command.add_option("--objective", objective.name, help)
      ->check(CLI::IsMember({Objective::time.name, Objective::cpu_time.name, Objective::memory.name,
                             Objective::energy.name}))
      ->type_name("");
}

designs::Sources Request::sources() {
  return {host_.built_in,
          [this](const std::filesystem::path& path) {
            load_plug_in(path, host_.registry);
            plug_ins_.push_back(path);
          },
          [this](const std::filesystem::path& path) { design_files_.push_back(path); }};
}

/// CUDA does not survive a fork, so only a child process may initialise it.
bool Request::has_gpu() {
  if (!gpu_)
    gpu_ =
        in_child([&] { return host_.count_gpus() > 0 ? "yes" : "no"; }, kSecondsToOpenAGpu).text ==
        "yes";
  return *gpu_;
}

std::vector<designs::Space> Request::spaces_in(const std::string& design_file) {
  return designs::check(design_file, host_.registry, sources());
}

Subject Request::subject() {
  return subject_of(designs::load(file, host_.registry, sources(), name));
}

Subject Request::subject_of(const designs::Space& whole) {
  std::string code = host_.code;
  for (const std::string& plug_in : plug_ins_) code += digest_of(contents_of(plug_in));
  features_.gpu = has_gpu();
  Setup setup = setup_of(whole, code);
  setup.objective = objective;
  return {whole.pinned(pinned).without(forbidden).given(features_), whole, host_.registry,
          std::move(setup), features_};
}

bool Request::has_inputs_for(const Subject& subject) const {
  return host_.inputs(subject, input) ||
         find_generator(subject.given({}).design(), subject.registry) != nullptr;
}

std::vector<Input> Request::inputs_for(const Subject& subject) const {
  std::optional<std::vector<Input>> own = host_.inputs(subject, input);
  return own ? std::move(*own) : inputs_of(subject, input);
}

Machine Request::calibrate() {
  Machine machine = Machine::calibrate();
  if (!has_gpu()) return machine;
  const auto measure = [&] {
    const auto [operations, bytes, launch] = host_.calibrate_gpu();
    return fmt::format("{} {} {}", operations, bytes, launch);
  };
  std::istringstream rates(in_child(measure, kSecondsToOpenAGpu).text);
  if (Machine::Gpu gpu{};
      rates >> gpu.operations_per_second >> gpu.bytes_per_second >> gpu.launch_seconds)
    machine.gpu = gpu;
  return machine;
}

void Request::expect_free(const std::filesystem::path& target) const {
  namespace fs = std::filesystem;
  std::vector<std::string> read = input.files;
  read.insert(read.end(), {file, store_file, input.database.value_or("")});
  read.insert(read.end(), design_files_.begin(), design_files_.end());
  read.insert(read.end(), plug_ins_.begin(), plug_ins_.end());
  const auto resolved = [](const fs::path& path) {
    std::error_code of_a_pipe;
    const fs::path real = fs::weakly_canonical(fs::absolute(path), of_a_pipe);
    return of_a_pipe ? path : real;
  };
  for (const std::string& each : read) {
    if (each.empty() || resolved(each) != resolved(target)) continue;
    throw Error("the output would replace {}", each);
  }
}

void Request::expect_writable(const std::filesystem::path& target) const {
  expect_free(target);
  if (is_directory(target) || !is_directory(absolute(target).parent_path()))
    throw Error("cannot write {}: it must be a file in a folder that exists", target.native());
}

}  // namespace weft::tuner
