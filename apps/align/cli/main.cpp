#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/task_arena.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <new>
#include <optional>

#include <weft/pipeline/device_opener.hpp>
#include <weft_designs/mistake.hpp>

#include "align/cli/arguments.hpp"
#include "align/cli/console.hpp"
#include "align/cli/file_checks.hpp"
#include "align/cli/stats.hpp"
#include "align/files/bgzf.hpp"
#include "align/files/paths.hpp"
#include "align/index/index_file.hpp"
#include "align/search/database/target_store.hpp"
#include "process/start.hpp"

namespace gpualign {
namespace {

void align(Arguments arguments) {
  arguments.job.gpus = linked_gpus();
  OutputFile records(arguments.output, arguments.inputs);
  std::optional<OutputFile> stats;
  if (arguments.stats) stats.emplace(*arguments.stats, arguments.inputs);

  Console console(arguments.verbosity);
  const Listener listener{
      [&](const std::string& message) { console.warn(message); },
      [&](const Tally& tally, std::optional<double> done) { console.show_progress(tally, done); }};
  const Outcome outcome = run(arguments.job, records, listener);

  records.commit();
  if (stats) {
    const std::string json = stats_json(outcome, arguments.threads);
    stats->write(has_gzip_name(*arguments.stats) ? bgzf_blocks(json) + bgzf_end_block() : json);
    stats->commit();
  }
  console.summarise(outcome, arguments.job.mates.has_value());
}

void index(const Arguments& arguments) {
  OutputFile output(arguments.output, arguments.inputs);
  Console console(arguments.verbosity);
  const auto warn = [&](const std::string& message) { console.warn(message); };
  if (arguments.indexes_proteins) {
    search::save_proteins(arguments.job.reference, output, warn);
  } else {
    save_index(DatabaseFile(arguments.job.reference).load(false, warn), output);
  }
  output.commit();
}

void carry_out(const Arguments& arguments) {
  check_files(arguments);
  const tbb::global_control limit(tbb::global_control::max_allowed_parallelism, arguments.threads);
  tbb::task_arena(arguments.threads).execute([&] {
    arguments.indexes ? index(arguments) : align(arguments);
  });
}

/// Reports any error, and returns the exit status.
int run_command(int argc, char** argv) {
  try {
    if (const auto arguments = parse_arguments(argc, argv)) carry_out(*arguments);
    return EXIT_SUCCESS;
  } catch (const ClosedPipe&) {
    return 128 + SIGPIPE;  // as a shell reports a program that SIGPIPE has ended
  } catch (const weft::designs::Mistake& mistake) {
    std::fprintf(stderr, "%s\n", mistake.what());
  } catch (const std::bad_alloc&) {
    std::fputs("gpualign: error: out of memory\n", stderr);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "gpualign: error: %s\n", error.what());
  }
  return EXIT_FAILURE;
}

}  // namespace
}  // namespace gpualign

int main(int argc, char** argv) {
  // A closed pipe and a file at its size limit then fail a write, which is handled like any other.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  weft::process::start();
  const int status = gpualign::run_command(argc, argv);
  if (!weft::a_gpu_is_still_opening()) return status;
  std::fflush(nullptr);
  std::_Exit(status);
}
