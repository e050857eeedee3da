// The flags and conventions that `gpualign minimap2` takes from minimap2.
#include <cmath>
#include <string>
#include <vector>

#include "align/cli/flags.hpp"

namespace gpualign {

void add_minimap2_flags(CLI::App& app, Arguments& arguments) {
  // Under these names, minimap2 has other flags than bwa.
  for (const char* flag : {"-a", "-p", "-C", "-I", "-H", "-M", "-j", "-K", "-L", "-T"})
    app.remove_option(app.get_option(flag));
  app.get_option("-R")->multi_option_policy(CLI::MultiOptionPolicy::Throw);
  app.option_defaults()->group("As in minimap2");
  Options& options = arguments.job.options;
  app.add_flag("-a")->description("Write SAM in place of PAF");
  app.add_flag("-c")->description("Write CIGARs in PAF");
  app.add_flag("--cs{short}")
      ->description("Write the tag cs; --cs=long spells out the matches")
      ->check(CLI::IsMember({"short", "long", "none"}).description(""));
  app.add_option("-d", arguments.saved_index, "Save the index of TARGET")->type_name("FILE");
  app.add_flag("-y", arguments.job.read_options.comments, "Copy the comments that are SAM tags");
  app.add_option("-N", options.max_others, "The most secondary alignments: 5")
      ->transform(whole_number(0, 1'000'000))
      ->type_name("INT");
  app.add_option_function<double>(
         "-p",
         [&](double share) {
           options.min_percent_of_others = static_cast<int>(std::lround(100 * share));
         },
         "Their least score, as a share of the best: 0.8")
      ->check(CLI::Range(0.0, 1.0).description(""))
      ->type_name("X");
  app.add_option("-s")
      ->description("Least score of an alignment")
      ->transform(whole_number(0, 1'000'000'000))
      ->type_name("INT");
  accept_and_ignore(app, "minimap2",
                    {"-k",
                     "-w",
                     "-I",
                     "-K",
                     "-f",
                     "-U",
                     "-e",
                     "-g",
                     "-G",
                     "-F",
                     "-r",
                     "-n",
                     "-m",
                     "-z",
                     "-T",
                     "-M",
                     "--cap-kalloc",
                     "--cap-sw-mem",
                     "--split-prefix",
                     "--seed"},
                    {"-H", "-L", "-2", "--MD"});
}

void settle_minimap2_scores(const CLI::App& app, AlignerOptions& scores) {
  if (scores.preset == "map-pb" || scores.preset == "lr:hq") scores.preset = "map-ont";
  scores.min_score = given<int>(app, "-s");
  if (scores.preset != "sr") return;
  // minimap2's scores for short reads are twice bwa's.
  const Options usual;
  scores.match = scores.match.value_or(2 * usual.match);
  scores.mismatch = scores.mismatch.value_or(2 * usual.mismatch);
  scores.gap_open = scores.gap_open.value_or(2 * usual.gaps.deletion.open);
  scores.gap_extend = scores.gap_extend.value_or(2 * usual.gaps.deletion.extend);
  scores.clip = usual.clips.start * *scores.match;
  scores.min_score = scores.min_score.value_or(usual.min_score * *scores.match);
}

void settle_minimap2_output(const CLI::App& app, Job& job) {
  Options& options = job.options;
  const std::string cs = given<std::string>(app, "--cs").value_or("none");
  options.cs_tag = cs == "none" ? CsTag::none : cs == "short" ? CsTag::counts : CsTag::letters;
  options.paf_has_cigar = app.count("-c") > 0;
  if (app.count("--secondary") == 0 && options.kind != ReadKind::short_reads)
    options.secondary_output = SecondaryOutput::secondary;
}

void settle_minimap2_files(const CLI::App& app, const std::vector<std::string>& files, Job& job) {
  const bool is_short = given<std::string>(app, "-x") == "sr";
  if (const auto group = given<std::string>(app, "-R")) job.read_group = ReadGroup::parse(*group);
  job.reads = files.front();
  if (is_short && files.size() == 2) {
    job.mates = files.back();
    return;
  }
  job.read_options.interleaved = job.read_options.pairs_are_optional = is_short;
  for (const std::string& file : std::span(files).subspan(1))
    job.more_lanes.push_back({.reads = file, .read_group = {.id = job.read_group.id}});
}

}  // namespace gpualign
