#include "align/cli/format_flags.hpp"

#include <array>
#include <filesystem>

#include "align/homology/significance.hpp"

namespace gpualign {
namespace {

Shard shard_in(const std::string& text) {
  const std::size_t slash = text.find('/');
  if (slash == std::string::npos) throw weft::Error("--shard takes I/N, such as 1/8");
  const double count =
      weft::Parameter{"the N of --shard I/N", 1, 1e6}.parse(text.substr(slash + 1));
  const double number =
      weft::Parameter{"the I of --shard I/N", 1, count}.parse(text.substr(0, slash));
  return {static_cast<std::uint32_t>(number) - 1, static_cast<std::uint32_t>(count)};
}

constexpr std::array<std::string_view, 6> kFormatNames{"sam", "bam",    "cram",
                                                       "paf", "blast6", "pairwise"};

std::optional<Format> format_named(const std::string& word) {
  const auto* const name = std::ranges::find(kFormatNames, CLI::detail::to_lower(word));
  if (name == kFormatNames.end()) return std::nullopt;
  return static_cast<Format>(name - kFormatNames.begin());
}

}  // namespace

void add_reads(CLI::App& app, Job& job) {
  const std::string group = "Reads";
  app.add_flag("-p", job.manner.interleaved, "Neighbours of one name are mates")->group(group);
  app.add_flag("-C", job.manner.comments, "Copy the comments that are SAM tags")->group(group);
  app.add_option_function<std::string>(
         "-I", [&](const std::string& text) { job.inserts = InsertSize::parse(text); },
         "The insert size; estimated by default")
      ->type_name("MEAN[,SD[,MAX[,MIN]]]")
      ->group(group);
  app.add_option_function<std::string>(
         "--shard", [&](const std::string& text) { job.shard = shard_in(text); },
         "Only every Nth read or pair, from the Ith")
      ->type_name("I/N")
      ->group(group);
}

void add_search(CLI::App& app) {
  const std::string group = "Database search, which is exhaustive";
  app.add_flag("--protein")->description("The queries and the database are protein")->group(group);
  app.add_option("--matrix")
      ->description("BLOSUM62 by default; another of NCBI's, or a file")
      ->type_name("NAME|FILE")
      ->needs("--protein")
      ->group(group);
  app.add_option("--top")
      ->description("The most targets for a query")
      ->transform(between(1, 1'000'000'000))
      ->type_name("N")
      ->group(group);
  app.add_option("--evalue")
      ->description("The greatest E-value; 10 by default, unless --top is given")
      ->check(CLI::PositiveNumber.description(""))
      ->type_name("X")
      ->group(group);
  app.add_option("--columns")
      ->description("Of blast6, such as 'std score qlen slen qcovhsp stitle'")
      ->type_name("NAMES")
      ->group(group);
  app.get_option("--protein")->excludes("-A")->excludes("-B");
}

void settle_format(const CLI::App& app, Arguments& arguments) {
  Job& job = arguments.job;
  const std::string ending = std::filesystem::path(arguments.output).extension();
  const std::optional<Format> format = format_named(
      given<std::string>(app, "--format").value_or(ending.substr(ending.empty() ? 0 : 1)));
  const bool protein = app.count("--protein") > 0;
  const std::optional<int> top = given<int>(app, "--top");
  const bool as_blast = protein || app.count("--evalue") + app.count("--columns") > 0;
  job.options.format = format.value_or(as_blast ? Format::blast6 : Format::sam);
  job.options.exhaustive |= top.has_value();
  const bool records = !is_of_blast(job.options.format);
  if (records && (protein || app.count("--columns") > 0))
    throw weft::Error("--protein and --columns need --format blast6 or pairwise");
  if (records && top <= 1 && !as_blast) return;
  job.options.others = Others::all;
  homology::Request& search = job.search.emplace();
  job.manner.alphabet = protein ? Alphabet::protein : Alphabet::dna;
  const std::string matrix = given<std::string>(app, "--matrix").value_or("BLOSUM62");
  const auto if_given = [&](const char* flag, int cost) {
    return app.count(flag) > 0 ? std::optional(cost) : std::nullopt;
  };
  const auto [open, extend] = job.options.gaps;
  search.scoring =
      protein ? homology::protein_scoring(matrix, if_given("-O", open), if_given("-E", extend))
              : job.options.scoring();
  search.top = top.value_or(500);
  search.most_expected =
      top ? given<double>(app, "--evalue") : given<double>(app, "--evalue").value_or(10);
  search.least_score = std::max(records || app.count("-T") > 0 ? job.options.least_score : 1, 1);
  search.columns = given<std::string>(app, "--columns").value_or(search.columns);
  arguments.inputs.push_back(matrix);
}

void add_records(CLI::App& app, Arguments& arguments) {
  const std::string group = "Records";
  Job& job = arguments.job;
  Options& options = job.options;
  const auto add_lines = [&](const std::vector<std::string>& all) {
    for (const std::string& argument : all) {
      job.header_lines += header_lines_in(argument);
      if (!argument.starts_with('@')) arguments.inputs.push_back(argument);
    }
  };
  app.add_option("--format")
      ->description("By default, as the output's name ends, or else sam")
      ->check(CLI::IsMember(std::vector<std::string>(kFormatNames.begin(), kFormatNames.end()),
                            CLI::ignore_case))
      ->type_name("")
      ->group(group);
  app.add_option_function<std::string>(
         "-R", [&](const std::string& line) { job.read_group = ReadGroup::parse(line); },
         R"(A read group, such as '@RG\tID:a\tSM:s')")
      ->group(group);
  app.add_option_function<std::vector<std::string>>(
         "-H", add_lines, "A header line, or a file of them; may be repeated")
      ->type_name("TEXT")
      ->allow_extra_args(false)
      ->group(group);
  app.add_option_function<bool>(
         "--secondary",
         [&](bool wanted) { options.others = wanted ? Others::secondary : Others::in_a_tag; },
         "Up to five near-best placements as records, in place of XA")
      ->type_name("yes|no")
      ->group(group);
  app.add_flag_callback(
         "-a", [&] { options.others = Others::all; },
         "All placements of a read that is not in a proper pair")
      ->group(group);
  app.add_flag("--eqx", options.spell_matches, "= and X in place of M")->group(group);
  app.add_flag("-Y", options.soft_clips, "Soft clips in supplementary and secondary records")
      ->group(group);
  app.add_flag("-M", options.parts_as_secondary,
               "Flag the lesser parts of a split read as secondary")
      ->group(group);
  app.add_flag("-j")
      ->description("Accepted from bwa; ALT contigs are like any others")
      ->group(group);
}

}  // namespace gpualign
