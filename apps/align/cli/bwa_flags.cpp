// The flags and conventions that `gpualign mem` and `gpualign index` take from bwa.
#include <algorithm>
#include <filesystem>
#include <string>
#include <vector>

#include "align/api/options.hpp"
#include "align/cli/flags.hpp"
#include "align/files/paths.hpp"
#include "align/index/index_file.hpp"

namespace gpualign {
namespace {

constexpr int kUnpairedPenalty = 17;  // bwa's default for -U, which has gpualign's default weight

}  // namespace

void add_bwa_index_flags(CLI::App& app) {
  app.add_option("-p")
      ->description("The index is PREFIX.gix; by default the prefix is REFERENCE")
      ->type_name("PREFIX")
      ->excludes("-o");
  accept_and_ignore(app, "bwa", {"-a", "-b"}, {"-6"});
}

void settle_index_name(const CLI::App& app, Arguments& arguments) {
  if (app.count("-o") > 0) return;
  const std::string prefix = given<std::string>(app, "-p").value_or(arguments.job.reference);
  if (prefix == "-" ||
      (app.count("-p") == 0 && !is_plain_file(prefix) && std::filesystem::exists(prefix)))
    throw weft::Error("name the index with -o or -p, since the reference is not a plain file");
  arguments.output = prefix + (arguments.indexes_proteins ? ".gip" : ".gix");
}

void add_bwa_flags(CLI::App& app, Options& options) {
  app.option_defaults()->group("As in bwa");
  app.add_flag("-5", options.first_part_is_primary,
               "The primary record of a split read is the part at its 5' end");
  app.add_flag_callback("-S", [&] { options.rescues_mates = false; }, "Do not rescue mates");
  app.add_flag_callback("-P", [&] { options.pairs_mates = false; }, "Place each mate by itself");
  app.add_flag("-V", options.describes_contigs,
               "Write the FASTA comment of the contig in the tag XR");
  app.add_option("-U")
      ->description("Cost of a pair that is not proper: 17")
      ->transform(whole_number(0, 1000))
      ->type_name("INT");
  app.add_option("-h")
      ->description("The most alignments in XA: 5, and 200 with one on an ALT contig")
      ->transform(whole_number(0, 100'000))
      ->delimiter(',')
      ->expected(1, 2)
      ->allow_extra_args(false)
      ->type_name("INT[,INT]");
  app.add_flag("-q")->description("Accepted: a supplementary record always has its own MAPQ");
  accept_and_ignore(app, "bwa", {"-k", "-w", "-d", "-r", "-y", "-c", "-D", "-W", "-m"}, {});
}

void settle_bwa_scores(const CLI::App& app, AlignerOptions& scores, Options& options) {
  if (scores.preset == "ont2d" || scores.preset == "pacbio") scores.preset = "map-ont";
  if (scores.preset == "intractg") scores.preset = "asm10";
  const int match = scores.match.value_or(1);
  if (match != 1 && scores.preset.value_or("sr") == "sr") {
    const Options usual;
    scores.mismatch = scores.mismatch.value_or(usual.mismatch * match);
    scores.gap_open = scores.gap_open.value_or(usual.gaps.deletion.open * match);
    scores.gap_extend = scores.gap_extend.value_or(usual.gaps.deletion.extend * match);
    scores.clip = scores.clip.value_or(usual.clips.start * match);
    scores.min_score = scores.min_score.value_or(usual.min_score * match);
  }
  if (const auto penalty = given<int>(app, "-U"))
    options.improper_phreds = options.improper_phreds * *penalty / (kUnpairedPenalty * match);
  if (const auto most = given<std::vector<int>>(app, "-h")) {
    options.max_others = most->front();
    options.max_others_with_alts = most->back();
  }
}

void settle_bwa_files(Job& job) {
  // GATK's pipelines end their command line with an unused "-", as bwa allows.
  if (job.read_options.interleaved && job.mates == "-") job.mates.reset();
  const std::string saved = job.reference + ".gix";
  if (std::error_code absent; !std::filesystem::exists(saved, absent)) return;
  if (std::error_code absent; !std::filesystem::exists(job.reference, absent)) {
    job.reference = saved;
  } else if (!is_index_file(job.reference)) {
    job.index_beside = saved;
  }
}

}  // namespace gpualign
