#include <cstdio>

#include <weft/core/error.hpp>

#include "tuner/cli/request.hpp"

namespace weft::tuner {
namespace {

constexpr const char* kExamples = R"(Examples:
  tuner explore
  tuner explore map_reads.design --db ref.fa reads.fq
  tuner explore --run './solve {tile}' --param 'tile = 4..512 times 2'
  tuner predict sort.design --workload giant
  tuner report -o report.html
  tuner list map_reads.design --sample 5 --seed 1
  tuner show search.design --dot | dot -Tsvg > search.svg
  tuner verify seed_filter.design --set extend.link=fused
  tuner new my_kernel

Built in: map_reads, search, top_hits, protein_exact, protein_high, protein_fast, dna_fast,
seed_filter, sort, fft, gemm and reduce, each with .design.)";

}  // namespace

void run_command(Host host, int argc, const char* const* argv) {
  Request request(std::move(host));
  CLI::App app(
      "Finds the fastest point of a design or of any program, and predicts it for new inputs.",
      "tuner");
  app.footer(kExamples)->require_subcommand(1)->set_version_flag("--version",
                                                                 "tuner " WEFT_VERSION);
  add_explore_command(app, request);
  add_replay_command(app, request);
  add_predict_commands(app, request);
  add_store_commands(app, request);
  add_design_commands(app, request);
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& answered) {
    app.exit(answered);
  } catch (const CLI::ParseError& error) {
    throw Error("{} (see --help)", error.what());
  }
  if (std::fflush(stdout) != 0) throw Error("cannot write to standard output");
}

}  // namespace weft::tuner
