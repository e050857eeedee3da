// The subcommands report, import and export.
#include <fmt/core.h>

#include <weft/core/error.hpp>
#include <weft_designs/language/text.hpp>

#include "tuner/cli/objective_choice.hpp"
#include "tuner/cli/request.hpp"
#include "tuner/exchange/library.hpp"
#include "tuner/exchange/recorded.hpp"
#include "tuner/exchange/save.hpp"
#include "tuner/exchange/spreadsheet.hpp"
#include "tuner/exchange/t4.hpp"
#include "tuner/report/page.hpp"
#include "tuner/store/adviser.hpp"
#include "tuner/store/store.hpp"
#include "tuner/store/tabulate.hpp"
#include "tuner/store/verdict.hpp"

namespace weft::tuner {
namespace {

enum class Format { cmake, table, t4, csv, by_name };

struct StoreOptions {
  Format format = Format::by_name;
  std::optional<std::int64_t> study;
  std::vector<std::string> files;
  ObjectiveChoice objective;
};

/// Returns the stored studies of every build, narrowed by the DESIGN and --study arguments if they
/// were given.
std::vector<Study> studies_asked_for(Request& request, const StoreOptions& options) {
  const std::optional<Store> store = Store::open(request.store_file);
  if (!store) throw Error("there is no store at {}; tuner explore makes one", request.store_file);
  const std::string design = request.file.empty() ? "" : request.subject().setup.design;
  return store->studies([&](const Study& study) {
    return (design.empty() || study.setup.design == design) &&
           options.study.value_or(study.id) == study.id;
  });
}

void report(Request& request, const StoreOptions& options) {
  request.expect_free(request.output);
  save(request.output, report_of(studies_asked_for(request, options)));
}

void import_files(Request& request, const StoreOptions& options) {
  for (const std::string& file : options.files) {
    const Study study = Recorded::read(file, options.objective).as_study();
    Store store = Store::open_or_create(request.store_file);
    const std::int64_t id = store.enrol(study);
    const bool known = !store.trials_of(id).empty();
    if (!known) store.add(id, study.trials);
    fmt::print("study {}: {} trials of {}, {} failed{}. The objective is {}.\n", id,
               study.trials.size(),
               designs::printable(study.setup.design + " on " + study.setup.machine),
               std::ssize(study.trials) - std::ranges::count_if(study.trials, &Trial::succeeded),
               known ? "; the store had them already" : "",
               designs::printable(name_of(study.setup.objective)));
  }
}

void export_choices(Request& request, Format format) {
  if (request.file.empty()) throw Error("export needs a DESIGN, unless the format is t4 or csv");
  const Subject subject = request.subject();
  const std::vector<Study> studies = stored_studies(request.store_file, subject.setup);
  std::optional<Table> table = tabulate(studies, default_line(subject.space));
  if (!table) table = shipped_table(subject.space.name());
  if (!table)
    throw Error("the store has no current trials of {}; run tuner explore", subject.space.name());
  if (format == Format::table) return save(request.output, table->text());
  write_library(request.output, subject.space, *table);
  for (const Study& study : studies)
    fmt::print("{}: {}\n", designs::printable(study.input), verdict_text(study));
}

void export_store(Request& request, const StoreOptions& options) {
  request.expect_free(request.output);
  Format format = options.format;
  if (format == Format::by_name) {
    format = Format::cmake;
    if (request.output.ends_with(".json")) format = Format::t4;
    if (request.output.ends_with(".csv")) format = Format::csv;
  }
  if (format == Format::cmake || format == Format::table) return export_choices(request, format);

  const std::vector<Study> studies = studies_asked_for(request, options);
  if (studies.empty()) throw Error("the store has no such trials");
  if (format == Format::csv) return save(request.output, spreadsheet_of(studies));
  const Study& latest = *std::ranges::max_element(
      studies, {}, [](const Study& each) { return each.trials.back().id; });
  if (studies.size() > 1) {
    fmt::print(stderr,
               "tuner: T4 holds one study, so this is the latest of {}: number {}. --study chooses "
               "another.\n",
               studies.size(), latest.id);
  }
  save(request.output, t4_of(latest));
}

}  // namespace

void add_store_commands(CLI::App& app, Request& request) {
  static constexpr std::array<std::string_view, 4> kFormats{"cmake", "table", "t4", "csv"};
  const auto writer = [&](const char* name, const char* help, auto action, const char* output) {
    const auto added = add_command(app, name, help, request, action);
    request.takes_space(added.first);
    request.takes_store(added.first);
    added.first.add_option("-o,--output", request.output, output)->required()->type_name("PATH");
    added.first.add_option("--study", added.second.study, "Only the one of this number")
        ->type_name("N");
    return added;
  };
  writer("report", "Draw the store's trials on one page", report, "The HTML file");
  const auto [exports, of_export] =
      writer("export", "Write the chosen designs as a CMake library, or the trials as T4 or CSV",
             export_store, "A folder, or a .json or .csv file");
  request.takes_objective(exports, "Choose designs from the store's studies of this objective");
  add_choice(exports, "--format", of_export.format, kFormats,
             "By default, as the output's name suggests");

  const auto [imports, of_import] = add_command(
      app, "import", "Add Kernel Tuner caches or T4 results to the store", request, import_files);
  imports.add_option("FILES", of_import.files, "Plain or gzipped")->required()->type_name("FILE");
  request.takes_store(imports);
  add_objective_choice(imports, of_import.objective);
}

}  // namespace weft::tuner
