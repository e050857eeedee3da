// The one place that names both the tuner and the aligner.
#include <cstdio>
#include <cstdlib>
#include <utility>

#include <weft/core/error.hpp>
#include <weft/kernels/stock.hpp>
#include <weft_designs/mistake.hpp>

#include "align/mapping/design_space.hpp"
#include "align/mapping/gpu_back_end.hpp"
#include "align/mapping/kernels.hpp"
#include "align/search/kernels.hpp"
#include "align/tuning/workload.hpp"
#include "process/start.hpp"
#include "tuner/cli/host.hpp"
#include "tuner/store/identity.hpp"

namespace weft::tuner {
namespace {

std::optional<std::vector<Input>> reads_for(const Subject& subject, const InputRequest& request) {
  const Design design = subject.given({}).design();
  const std::optional<bool> exhaustive = gpualign::search_kind_of(design);
  if (!exhaustive) return std::nullopt;
  const gpualign::TuningSetup setup{design, subject.registry, *exhaustive, request.items};
  const std::string size = request.items ? fmt::format(", {} items", *request.items) : "";

  if (!request.database && request.files.empty()) {
    std::vector<Input> suite;
    for (const gpualign::ReadRecipe& recipe : gpualign::read_suite(*exhaustive))
      suite.push_back(
          {recipe.name, "generated" + size, [=] { return generated_workload(setup, recipe); }});
    return chosen_from(std::move(suite), request);
  }
  if (!request.database || request.files.empty() || request.files.size() > 2)
    throw Error("{} takes --db REFERENCE, a file of reads, and perhaps one of their mates",
                design.name);
  std::vector<std::string> files = request.files;
  files.push_back(*request.database);
  const auto make = [=] {
    return read_workload(setup, files.back(), files[0],
                         files.size() > 2 ? std::optional(files[1]) : std::nullopt);
  };
  return std::vector<Input>{{name_of_files(files), source_of_files(files) + size, make}};
}

Host aligner_and_stock() {
  const gpualign::GpuSupport gpus = gpualign::linked_gpus();
  Host host{{},
            std::string(gpualign::code_digest()),
            weft::designs::shipped_designs(),
            gpus.count,
            gpus.calibrate,
            reads_for};
  add_stock_kernels(host.registry);
  for (const bool exhaustive : {false, true})
    gpualign::add_aligner_kernels(host.registry, exhaustive);
  gpualign::search::add_kernels(host.registry);
  gpus.add_forms(host.registry);
#ifdef WEFT_HAS_CUDA
  add_stock_gpu_forms(host.registry);
#endif
  return host;
}

}  // namespace
}  // namespace weft::tuner

int main(int argc, char** argv) {
  weft::process::start();
  try {
    weft::tuner::run_command(weft::tuner::aligner_and_stock(), argc, argv);
    return EXIT_SUCCESS;
  } catch (const weft::designs::Mistake& mistake) {
    std::fprintf(stderr, "%s\n", mistake.what());
  } catch (const std::exception& error) {
    std::fprintf(stderr, "tuner: error: %s\n", error.what());
  }
  return EXIT_FAILURE;
}
