// The flags for sorting, duplicates and compression.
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
  app.add_option("--memory", job.memory, "The most for sorting, or for a search, such as 8G")
      ->transform(CLI::AsSizeValue(false).description(""))
      ->type_name("SIZE");
  app.add_option("--temp", job.temp, "For what does not fit; $TMPDIR by default")
      ->check(CLI::ExistingDirectory.description(""))
      ->type_name("DIR");
}

void check_sorting(const Job& job) {
  const Format format = job.options.format;
  if (job.output.sorts && (format == Format::paf || is_of_blast(format)))
    throw weft::Error("--sort needs SAM, BAM or CRAM");
  if (job.output.embeds_reference && format != Format::cram)
    throw weft::Error("--embed-reference needs CRAM");
  if (job.memory && *job.memory < (1 << 20))
    throw weft::Error("--memory must be 1M or more; give a unit, as in 8G");
}

}  // namespace gpualign
