// The subcommands predict and assess.
#include <fmt/core.h>

#include <weft/core/error.hpp>
#include <weft/core/text.hpp>

#include "tuner/cli/request.hpp"
#include "tuner/explore/sizing.hpp"
#include "tuner/predict/assess.hpp"
#include "tuner/predict/predict.hpp"
#include "tuner/store/adviser.hpp"
#include "tuner/store/store.hpp"
#include "tuner/store/tabulate.hpp"

namespace weft::tuner {
namespace {

struct PredictOptions {
  std::string table;
  std::vector<std::string> features;
  std::string queries;
};

auto parsed(const std::string& file, const auto& parse, const std::vector<std::string>& features) {
  try {
    return parse(contents_of(file), features);
  } catch (const Error& error) {
    throw Error("{}: {}", file, error.what());
  }
}

void predict_from_table(const PredictOptions& options) {
  const Predictor predictor(parsed(options.table, Table::parse, options.features));
  const Table& table = predictor.table();
  for (const Traits& traits :
       parsed(options.queries, Table::parse_queries,
              options.features.empty() ? table.features() : options.features))
    fmt::print("{}\n", table.designs[predictor.forecast(traits).best()]);
}

void predict_design(Request& request, const PredictOptions& options) {
  if (!options.table.empty()) return predict_from_table(options);
  if (request.file.empty()) throw Error("predict needs a DESIGN, or --table (see --help)");
  const Subject subject = request.subject();
  const std::vector<Study> studies = stored_studies(request.store_file, subject.setup);
  const Machine machine = request.calibrate();
  const auto& [database, files, workload, items] = request.input;
  if (!database && files.empty() && !workload && !items && !traits_of(request.stated()).empty())
    return fmt::print("{}", predict(subject, nullptr, studies, machine));
  for (const Input& input : request.inputs_for(subject)) {
    const Input sized = sized_as_before(subject, input, studies).value_or(input);
    fmt::print("{}", predict(subject, &sized, studies, machine));
  }
}

void assess_design(Request& request, const PredictOptions& /*options*/) {
  const Subject subject = request.subject();
  const std::optional<Table> table =
      tabulate(stored_studies(request.store_file, subject.setup), default_line(subject.space));
  if (!table)
    throw Error("the store has no current trials of {}; run tuner explore", subject.space.name());
  const std::vector<Score> scores = assess(*table);
  fmt::print(
      "# The share of the oracle's speed, on {} inputs, with each family left out in turn.\n",
      table->rows.size());
  for (const auto& [method, share] : scores) fmt::print("{:.3f}  {}\n", share, method);
}

}  // namespace

void add_predict_commands(CLI::App& app, Request& request) {
  const auto [command, options] =
      add_command(app, "predict", "Choose a point with no trial, and show the neighbours behind it",
                  request, predict_design);
  request.takes_space(command);
  request.takes_inputs(command);
  request.takes_store(command);
  request.takes_objective(command, "Use the store's studies of this objective");
  const std::string group = "From a table, in place of a DESIGN";
  CLI::Option* const table =
      command.add_option("--table", options.table, "CSV of features, and of each design's time");
  CLI::Option* const query = command.add_option("--query", options.queries,
                                                "CSV of features; it prints a design for each row");
  table->type_name("FILE")->group(group)->needs(query)->excludes("DESIGN");
  query->type_name("FILE")->group(group)->needs(table);
  command.add_option("--features", options.features, "The columns that are features")
      ->delimiter(',')
      ->type_name("A,B")
      ->group(group)
      ->needs(table);

  CLI::App& assesses = add_command(app, "assess", "Cross-validate the predictor on the store",
                                   request, assess_design)
                           .first;
  request.takes_space(assesses)->required();
  request.takes_store(assesses);
}

}  // namespace weft::tuner
