// The flags for sorting, merging, duplicates and compression.
#include "align/cli/flags.hpp"

namespace gpualign {

void add_sorting(CLI::App& app, Arguments& arguments) {
  app.option_defaults()->group("Sorting and compression");
  Job& job = arguments.job;
  OutputRequest& output = job.output;
  app.add_flag("--sort", output.sorts, "Sort by position, and index a BAM or CRAM file");
  app.add_flag("--mark-duplicates", output.marks_duplicates, "Flag them as samtools markdup does")
      ->needs("--sort");
  app.add_option("--optical-distance", output.optical_distance,
                 "In pixels: 100, or 2500 on a patterned flow cell")
      ->transform(whole_number(0, 1'000'000))
      ->type_name("INT")
      ->needs("--mark-duplicates");
  app.add_option("--metrics", arguments.metrics,
                 "Write the counts of duplicates, in Picard's format")
      ->type_name("FILE")
      ->needs("--mark-duplicates");
  app.add_option("--level", output.level, "Of compression, from 0 to 9")
      ->transform(whole_number(0, 9))
      ->type_name("INT");
  app.add_flag("--embed-reference", output.embeds_reference,
               "Make a CRAM file that can be read without the reference")
      ->needs("--sort");
  app.add_flag("--csi", output.wants_csi, "Index BAM with CSI even if BAI would do")
      ->needs("--sort");
  app.add_option("--memory", job.memory, "The most for sorting, or for a search, such as 8G")
      ->transform(CLI::AsSizeValue(false).description(""))
      ->type_name("SIZE");
  app.add_option("--temp", job.temp, "For what does not fit; $TMPDIR by default")
      ->check(CLI::ExistingDirectory.description(""))
      ->type_name("DIR");
}

void add_merging(CLI::App& app, Arguments& arguments) {
  app.add_option("--db", arguments.job.reference, "The reference of the files: FASTA or an index")
      ->required()
      ->type_name("FILE");
  app.add_option("FILES", arguments.job.merged, "Unsorted BAM, such as the shards in their order")
      ->required()
      ->type_name("FILE");
  add_format(app);
  add_sorting(app, arguments);
  arguments.job.output.sorts = true;
  CLI::Option* const implied = app.get_option("--sort")->group("");
  for (CLI::Option* const option : app.get_options()) option->remove_needs(implied);
}

void settle_merging(const CLI::App& app, Arguments& arguments) {
  arguments.job.options.format = format_asked_for(app, arguments.output).value_or(Format::sam);
  check_sorting(arguments.job);
}

void check_sorting(const Job& job) {
  const Format format = job.options.format;
  if (job.output.sorts && (format == Format::paf || is_of_blast(format)))
    throw weft::Error("--sort needs SAM, BAM or CRAM");
  if (job.output.embeds_reference && format != Format::cram)
    throw weft::Error("--embed-reference needs CRAM");
  if (job.output.wants_csi && format != Format::bam) throw weft::Error("--csi needs BAM");
  if (job.memory && *job.memory < (1 << 20))
    throw weft::Error("--memory must be 1M or more; give a unit, as in 8G");
}

}  // namespace gpualign
