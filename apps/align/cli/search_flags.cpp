// The flags of a database search, and the choice between that and mapping.
#include <algorithm>
#include <cmath>
#include <filesystem>
#include <string>

#include "align/api/options.hpp"
#include "align/cli/flags.hpp"
#include "align/files/paths.hpp"

namespace gpualign {
namespace {

std::optional<Format> format_named(const std::string& word) {
  const auto* const name = std::ranges::find(kFormatNames, CLI::detail::to_lower(word));
  if (name == kFormatNames.end()) return std::nullopt;
  return static_cast<Format>(name - kFormatNames.begin());
}

void refuse_other_compression(const std::filesystem::path& output) {
  const std::string ending = ending_of(output);
  if (ending == "bz2" || ending == "xz" || ending == "zst" || ending == "zip")
    throw weft::Error("an output can be compressed as .gz, but not as .{}", ending);
}

}  // namespace

void add_search(CLI::App& app) {
  app.option_defaults()->group("Database search, which scores DNA as -A 2 -B 3 -O 5 -E 2");
  app.add_flag("--protein")->description("The queries and the database are protein");
  app.add_flag("--translate")
      ->description("The queries are DNA, read in six frames, and the database is protein");
  app.add_option("--genetic-code")
      ->description("The number of NCBI's translation table; 1 by default")
      ->transform(whole_number(1, 1000))
      ->type_name("N")
      ->needs("--translate");
  app.add_option("--sensitivity")
      ->description("exact by default; high and fast filter the targets first")
      ->type_name("exact|high|fast");
  app.add_option("--matrix")
      ->description("For protein: BLOSUM62 by default; another of NCBI's, or a file")
      ->type_name("NAME|FILE");
  app.add_option("--top")
      ->description("The most targets for a query")
      ->transform(whole_number(1, 1'000'000'000))
      ->type_name("N");
  app.add_option("--max-hsps")
      ->description("The most hits on one target; by default all that are significant")
      ->transform(whole_number(1, 1'000'000'000))
      ->type_name("N");
  app.add_option("--evalue")
      ->description("The greatest E-value; 10 by default, unless --top is given")
      ->check(CLI::PositiveNumber.description(""))
      ->type_name("X");
  app.add_option("--columns")
      ->description("Of blast6, such as 'std score qlen slen qcovhsp stitle'")
      ->type_name("NAMES");
  for (const char* flag : {"--protein", "--translate"})
    app.get_option(flag)->excludes("-A")->excludes("-B");
}

std::optional<Format> format_asked_for(const CLI::App& app, const std::filesystem::path& output) {
  const std::string ending = ending_of(has_gzip_name(output) ? output.stem() : output);
  const std::optional<Format> format =
      format_named(given<std::string>(app, "--format").value_or(ending));
  if (format == Format::cram && has_gzip_name(output))
    throw weft::Error("CRAM is not gzip, so the output's name cannot end in .{}",
                      ending_of(output));
  refuse_other_compression(output);
  return format;
}

void settle_format(const CLI::App& app, const AlignerOptions& scores, Format usual,
                   Arguments& arguments) {
  Job& job = arguments.job;
  const std::optional<Format> format = format_asked_for(app, arguments.output);
  refuse_other_compression(arguments.stats.value_or(""));
  if (std::isnan(given<double>(app, "--evalue").value_or(0)))
    throw weft::Error("--evalue must be above 0");
  const bool translate = app.count("--translate") > 0;
  const bool protein = app.count("--protein") > 0 || translate;
  if (!protein && app.count("--matrix") > 0) throw weft::Error("--matrix requires --protein");
  const std::optional<int> top = given<int>(app, "--top");
  const bool as_blast = protein || app.count("--evalue") + app.count("--columns") > 0 ||
                        (!top && app.count("--max-hsps") + app.count("--sensitivity") > 0);
  job.options.format = format.value_or(as_blast ? Format::blast6 : usual);
  job.options.exhaustive |= top.has_value();
  const bool records = !is_of_blast(job.options.format);
  if (records && (protein || app.count("--columns") > 0))
    throw weft::Error("--protein and --columns need --format blast6 or pairwise");
  // With --top 1, paired reads go to the mapper and not to the database search, because only the
  // mapper pairs mates.
  const bool maps_pairs =
      top == 1 && (job.mates || job.read_options.interleaved) && app.count("--sensitivity") == 0;
  if (records && !as_blast && (!top || maps_pairs)) return;

  if (!job.options.gaps.are_equal())
    throw weft::Error("-O and -E take only one cost in a database search");
  arguments.threads = threads_within(job.memory, arguments.threads);
  job.options.secondary_output = SecondaryOutput::all;
  job.options.min_score = std::max(scores.min_score.value_or(1), 1);
  job.read_options.alphabet = protein && !translate ? Alphabet::protein : Alphabet::dna;
  job.read_options.naming = records ? Naming::whole_for_sam : Naming::whole;
  const std::optional<std::string> matrix = given<std::string>(app, "--matrix");
  if (matrix && std::filesystem::exists(*matrix)) arguments.inputs.push_back(*matrix);
  search::Request& search =
      job.search.emplace(request_from({.protein = protein,
                                       .matrix = matrix,
                                       .match = scores.match,
                                       .mismatch = scores.mismatch,
                                       .gap_open = scores.gap_open,
                                       .gap_extend = scores.gap_extend,
                                       .max_targets = top,
                                       .max_hsps = given<int>(app, "--max-hsps"),
                                       .max_evalue = given<double>(app, "--evalue"),
                                       .sensitivity = given<std::string>(app, "--sensitivity"),
                                       .translate = translate,
                                       .genetic_code = given<int>(app, "--genetic-code")}));
  if (records) {  // The SAM and PAF writers take the scores from the job's options.
    job.options.match = search.scoring(0, 0);
    job.options.mismatch = -search.scoring(0, 1);
    job.options.gaps = search.scoring.gaps();
  }
  search.min_score = job.options.min_score;
  search.columns = given<std::string>(app, "--columns").value_or(search.columns);
}

}  // namespace gpualign
