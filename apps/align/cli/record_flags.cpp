// The flags that say what is read, and what is written.
#include <algorithm>
#include <string>
#include <tuple>
#include <vector>

#include "align/cli/flags.hpp"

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

}  // namespace

void add_reads(CLI::App& app, Job& job) {
  app.option_defaults()->group("Reads");
  app.add_flag("-p", job.read_options.interleaved, "Neighbours whose names match are mates");
  app.add_flag("-C", job.read_options.comments, "Copy the comments that are SAM tags");
  app.add_option_function<std::string>(
         "-I", [&](const std::string& text) { job.library = Library::parse(text); },
         "The insert size; learned from the pairs by default")
      ->type_name("MEAN[,SD[,MAX[,MIN]]]");
  app.add_option_function<std::string>(
         "--shard", [&](const std::string& text) { job.shard = shard_in(text); },
         "Only every Nth read or pair, from the Ith")
      ->type_name("I/N");
  app.add_option("--cram-reference", job.cram_reference,
                 "What reads in CRAM were aligned to, if not the same reference")
      ->type_name("FILE");
}

void add_format(CLI::App& app) {
  app.add_option("--format")
      ->description("By default, as the output's name ends, or else sam")
      ->check(CLI::IsMember(std::vector<std::string>(kFormatNames.begin(), kFormatNames.end()),
                            CLI::ignore_case))
      ->type_name("");
}

void add_records(CLI::App& app, Arguments& arguments) {
  app.option_defaults()->group("Records");
  Job& job = arguments.job;
  Options& options = job.options;
  const auto add_lines = [&](const std::vector<std::string>& all) {
    for (const std::string& argument : all) {
      job.header_lines += header_lines_in(argument);
      if (!argument.starts_with('@')) arguments.inputs.push_back(argument);
    }
  };
  add_format(app);
  app.add_option("-R")
      ->description(R"(A read group, such as '@RG\tID:a\tSM:s'; give one for each lane)")
      ->type_name("TEXT")
      ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
  app.add_option_function<std::vector<std::string>>(
         "-H", add_lines, "A header line, or a file of them; may be repeated")
      ->type_name("TEXT")
      ->allow_extra_args(false);
  app.add_option_function<bool>(
         "--secondary",
         [&](bool wanted) {
           options.secondary_output =
               wanted ? SecondaryOutput::secondary : SecondaryOutput::in_a_tag;
         },
         "A few near-best placements as records, in place of XA")
      ->type_name("yes|no");
  app.add_flag_callback(
      "-a", [&] { options.secondary_output = SecondaryOutput::all; },
      "All placements of a read that is not in a proper pair");
  app.add_flag("--eqx", options.eqx_cigar, "= and X in place of M");
  app.add_flag("-Y", options.soft_clips, "Soft clips in supplementary and secondary records");
  app.add_flag("-M", options.parts_as_secondary,
               "Flag the lesser parts of a split read as secondary");
  app.add_flag("-j", job.ignores_alts, "Treat ALT contigs like any others");
}

void settle_lanes(const CLI::App& app, const std::vector<std::string>& files, Job& job) {
  const std::vector<std::string>& groups = app["-R"]->results();
  const std::size_t lanes = std::max<std::size_t>(groups.size(), 1);
  const bool has_mates = files.size() == 2 * lanes;
  if (files.size() != lanes && !has_mates) {
    throw weft::Error(
        "there are {} files of reads and {} read groups; give one -R for each lane, and "
        "then each lane's file, or each lane's two",
        files.size(), groups.size());
  }
  for (auto file = files.begin(); file != files.end();) {
    Lane& lane = job.more_lanes.emplace_back(*file++);
    if (has_mates) lane.mates = *file++;
    if (!groups.empty()) lane.read_group = ReadGroup::parse(groups[job.more_lanes.size() - 1]);
  }
  const Lane first = job.more_lanes.front();
  job.more_lanes.erase(job.more_lanes.begin());
  std::tie(job.reads, job.mates, job.read_group) =
      std::tie(first.reads, first.mates, first.read_group);
}

}  // namespace gpualign
