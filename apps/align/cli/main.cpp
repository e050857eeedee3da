#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/task_arena.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <filesystem>
#include <functional>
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

/// A small output of text, which is compressed if its name asks for that.
class ReportFile {
 public:
  ReportFile(const std::optional<std::string>& path, const Arguments& arguments) {
    if (path) file_.emplace(*path, arguments.inputs);
  }

  void write(const auto& make_text) {
    if (!file_) return;
    const std::string text = make_text();
    file_->write(has_gzip_name(file_->name()) ? bgzf_blocks(text) + bgzf_end_block() : text);
    file_->commit();
  }

 private:
  std::optional<OutputFile> file_;
};

/// Gives the records their name, and then their index. Any index of an earlier file goes first.
void commit_with_index(OutputFile& records, const SortedFileIndex& index,
                       const Arguments& arguments) {
  OutputFile file(arguments.output + index.ending, arguments.inputs);
  file.write(index.bytes);
  for (const std::string_view ending : kIndexEndings)
    std::filesystem::remove(arguments.output + std::string(ending));
  records.commit();
  file.commit();
}

void save_index_to(const std::string& path, const Arguments& arguments, Console& console) {
  OutputFile output(path, arguments.inputs);
  const auto warn = [&](const std::string& message) { console.warn(message); };
  if (arguments.indexes_proteins) {
    search::save_proteins(arguments.job.reference, output, warn);
  } else {
    save_index(DatabaseFile(arguments.job.reference).load(false, warn), output);
  }
  output.commit();
}

void align(Arguments arguments, Console& console) {
  arguments.job.gpus = linked_gpus();
  OutputFile records(arguments.output, arguments.inputs);
  ReportFile stats(arguments.stats, arguments);
  ReportFile metrics(arguments.metrics, arguments);
  if (arguments.saved_index) {
    save_index_to(*arguments.saved_index, arguments, console);
    arguments.job.reference = *arguments.saved_index;
  }
  const Outcome outcome = run(arguments.job, records,
                              {.warn = std::bind_front(&Console::warn, &console),
                               .advance = std::bind_front(&Console::show_progress, &console),
                               .note = std::bind_front(&Console::note, &console)});

  outcome.index ? commit_with_index(records, *outcome.index, arguments) : records.commit();
  stats.write([&] { return stats_json(outcome, arguments.threads); });
  metrics.write([&] { return duplicate_metrics(outcome.duplicates, records.name()); });
  console.summarise(outcome, arguments.job.mates.has_value());
}

void carry_out(const Arguments& arguments) {
  check_files(arguments);
  const tbb::global_control limit(tbb::global_control::max_allowed_parallelism, arguments.threads);
  tbb::task_arena(arguments.threads).execute([&] {
    Console console(arguments.verbosity);
    arguments.indexes ? save_index_to(arguments.output, arguments, console)
                      : align(arguments, console);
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
