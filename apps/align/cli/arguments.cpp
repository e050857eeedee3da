#include "align/cli/arguments.hpp"

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <set>
#include <utility>

#include <weft/core/error.hpp>
#include <weft/core/text.hpp>
#include <weft/cpu/target.hpp>
#include <weft/select/tables.hpp>

#include "align/api/options.hpp"
#include "align/cli/file_checks.hpp"
#include "align/cli/flags.hpp"
#include "align/files/printable.hpp"
#include "process/threads.hpp"

namespace gpualign {
namespace {

constexpr const char* kExamples = R"(Examples:
  gpualign --db ref.fa reads.fq > out.sam
  gpualign --db ref.fa.gz -R '@RG\tID:a\tSM:s' r1.fq.gz r2.fq.gz -o out.bam
  gpualign index ref.fa -o ref.gix
  gpualign --db ref.gix --sort --mark-duplicates -o out.bam r1.fq.gz r2.fq.gz
  gpualign merge --db ref.gix --mark-duplicates -o out.bam shard1.bam shard2.bam
  gpualign mem -t 8 -p ref.gix pairs.fq.gz -o out.bam    # with bwa's flags
  gpualign minimap2 -cx asm5 ref.fa assembly.fa          # with minimap2's
  gpualign --db ref.gix nanopore.fq.gz -o out.bam        # any length, with no preset
  gpualign --db genes.fa --exhaustive -o best.sam queries.fa
  gpualign --db uniprot.fa --protein --top 5 queries.fa > hits.tsv
  gpualign index --protein uniprot.fa -o uniprot.gip
  gpualign --db uniprot.gip --protein --translate --sensitivity fast reads.fq > hits.tsv
  gpualign --db ref.fa --set extend.binning=geometric --stats run.json reads.fq > out.sam)";

void add_common(CLI::App& app, Arguments& arguments, Dialect dialect) {
  if (dialect == Dialect::bwa) app.set_help_flag("--help", "Print this help message and exit");
  app.set_version_flag("--version", "gpualign " WEFT_VERSION);
  app.add_option("-o,--output", arguments.output,
                 "In place of standard output; text is compressed if it ends in .gz")
      ->type_name("FILE");
  arguments.threads = weft::process::default_threads();
  app.add_option("-t,--threads", arguments.threads,
                 "Threads; by default all cores, within any CPU quota")
      ->transform(whole_number(1, kMaxThreads));
  app.add_option("-v", arguments.verbosity, "1: errors; 2: warnings; 3: progress and a summary")
      ->transform(whole_number(0, 9));
  app.add_flag_callback(
      dialect == Dialect::own ? "-q,--quiet" : "--quiet", [&] { arguments.verbosity = 2; },
      "The same as -v 2");
}

void add_running(CLI::App& app, Arguments& arguments) {
  app.option_defaults()->group("Running");
  app.add_option("--design", arguments.job.design_file,
                 "A design file, in place of the built-in one")
      ->type_name("FILE");
  app.add_option("--set", arguments.job.settings,
                 "Change one setting of the design; may be repeated")
      ->type_name("MODULE.PARAM=VALUE")
      ->allow_extra_args(false);
  app.add_option("--batch-size", arguments.job.batch_size, "Reads, or pairs, in a batch")
      ->transform(whole_number(1, 1 << 24))
      ->type_name("INT");
  app.add_option("--stats", arguments.stats,
                 "Write each module's time, items and occupancy as JSON")
      ->type_name("FILE");
  app.add_option("-K")
      ->description("Accepted from bwa; records never depend on batches")
      ->check(CLI::PositiveNumber.description(""))
      ->type_name("INT");
}

void add_tuning(CLI::App& app, TuningRequest& request) {
  app.option_defaults()->group("Tuning");
  app.add_option_function<std::string>(
         "--store", [&](const std::string& file) { request.store = file; },
         "The tuner's trials, from which the design is chosen")
      ->type_name("FILE");
  app.add_flag("--learn", request.learn, "Add this run's measurements to the store");
  app.add_flag("--fixed", request.fixed, "Use the design's default point, and try no other");
  app.add_option_function<std::string>("--simd", weft::use_simd_target,
                                       "A SIMD target, such as AVX2; the best by default")
      ->type_name("NAME");
}

/// Parses `--gpus`, which takes a count, as cluster schedulers do, or a list of GPU numbers. An
/// empty result means all GPUs.
std::vector<int> gpus_in(const std::string& text) {
  constexpr weft::Parameter kCount{"--gpus", 1, 64};
  constexpr weft::Parameter kNumber{"a number in --gpus", 0, 63};
  if (text == "all") return {};
  std::set<int> numbers;
  if (text.find(',') == std::string::npos) {
    for (auto count = static_cast<int>(kCount.parse(text)); count > 0;) numbers.insert(--count);
  } else {
    for (const std::string_view number : weft::parts_of(text, ','))
      if (!number.empty()) numbers.insert(static_cast<int>(kNumber.parse(number)));
  }
  return {numbers.begin(), numbers.end()};
}

void add_devices(CLI::App& app, weft::DeviceRequest& request) {
  app.option_defaults()->group("Devices");
  const auto set_device = [&](const std::string& name) {
    if (name != "auto") request.device = weft::device_named(name);
  };
  const auto set_memory = [&](std::size_t bytes) {
    if (bytes < (1 << 20))
      throw weft::Error("--gpu-memory must be 1M or more; give a unit, as in 8G");
    request.memory = bytes;
  };
  app.add_option_function<std::string>("--device", set_device,
                                       "By default, GPUs join the CPU in a long job")
      ->check(CLI::IsMember({"auto", "cpu", "gpu", "both"}))
      ->type_name("");
  app.add_option_function<std::string>(
         "--gpus", [&](const std::string& text) { request.gpus = gpus_in(text); },
         "How many, or which, such as 0,2; all by default")
      ->type_name("N|LIST");
  app.add_option_function<std::size_t>("--gpu-memory", set_memory,
                                       "The most to use on each, such as 8G")
      ->transform(CLI::AsSizeValue(false).description(""))
      ->type_name("SIZE");
  app.add_option("--gpu-after", request.gpu_after_seconds,
                 "Under auto, the seconds that make a job long")
      ->transform(whole_number(0, 1'000'000))
      ->type_name("INT")
      ->capture_default_str();
}

void add_indexing(CLI::App& app, Arguments& arguments) {
  app.add_option("REFERENCE", arguments.job.reference, "FASTA, plain or gzipped, or an older index")
      ->required()
      ->type_name("FILE");
  app.get_option("-o")->description("The index, such as ref.gix");
  app.add_flag("--protein", arguments.indexes_proteins,
               "Save a database of proteins, such as uniprot.gip");
  add_bwa_index_flags(app);
}

void add_alignment(CLI::App& app, Arguments& arguments, Dialect dialect,
                   std::vector<std::string>& files) {
  Job& job = arguments.job;
  app.footer(kExamples);
  add_records(app, arguments);
  app.option_defaults()->group("Options");
  app.add_option(dialect == Dialect::own ? "--db" : "REFERENCE", job.reference,
                 "FASTA, plain or gzipped, or an index")
      ->required()
      ->type_name("FILE");
  app.add_option("READS", files,
                 "FASTQ or FASTA, plain or gzipped, or BAM, SAM or CRAM, and perhaps a file of "
                 "the mates; - for standard input")
      ->required(dialect != Dialect::minimap2)
      ->type_name("FILE");
  add_reads(app, job);
  add_scoring(app, job.options);
  add_sorting(app, arguments);
  add_search(app);
  add_running(app, arguments);
  add_tuning(app, job.tuning);
  add_devices(app, job.devices);
  if (dialect == Dialect::bwa) add_bwa_flags(app, job.options);
  if (dialect == Dialect::minimap2) add_minimap2_flags(app, arguments);
}

void settle_alignment(const CLI::App& app, Arguments& arguments, Dialect dialect,
                      const std::vector<std::string>& files) {
  Job& job = arguments.job;
  const AlignerOptions scores = settle_scoring(app, dialect, job.options);
  if (dialect != Dialect::minimap2) {
    settle_lanes(app, files, job);
  } else if (!files.empty()) {
    settle_minimap2_files(app, files, job);
    settle_minimap2_output(app, job);
  } else if (arguments.saved_index) {
    arguments.indexes = true;
    arguments.output = *std::exchange(arguments.saved_index, std::nullopt);
    return;
  } else {
    throw weft::Error("READS or -d is required (see --help)");
  }
  if (dialect == Dialect::bwa) settle_bwa_files(job);
  const bool writes_paf = dialect == Dialect::minimap2 && app.count("-a") == 0;
  settle_format(app, scores, writes_paf ? Format::paf : Format::sam, arguments);
  check_sorting(job);
}

}  // namespace

std::optional<Arguments> parse_arguments(int argc, const char* const* argv) {
  Arguments arguments;
  Job& job = arguments.job;
  job.tuning.store = weft::default_store();
  const std::string command = argc > 1 ? argv[1] : "";
  arguments.indexes = command == "index";
  const Dialect dialect = command == "mem"        ? Dialect::bwa
                          : command == "minimap2" ? Dialect::minimap2
                                                  : Dialect::own;
  const bool merges = command == "merge";
  const int skipped = arguments.indexes || merges || dialect != Dialect::own ? 1 : 0;
  const auto is_minimap2s = [](std::string_view word) { return word.starts_with("-ax"); };
  if (dialect == Dialect::bwa && std::any_of(argv, argv + argc, is_minimap2s))
    throw weft::Error(
        "-ax is minimap2's, and in bwa -a means something else; use 'gpualign minimap2'");

  CLI::App app(arguments.indexes ? "Saves the index of a reference, for --db."
               : merges          ? "Sorts the records of several BAM files into one file."
                                 : "Aligns DNA reads to a reference, or searches a database.",
               skipped == 1 ? "gpualign " + command : "gpualign");
  std::vector<std::string> files;
  add_common(app, arguments, dialect);
  if (arguments.indexes) {
    add_indexing(app, arguments);
  } else {
    merges ? add_merging(app, arguments) : add_alignment(app, arguments, dialect, files);
  }
  try {
    app.parse(argc - skipped, argv + skipped);
  } catch (const CLI::Success& answered) {
    app.exit(answered);
    return std::nullopt;
  } catch (const CLI::ParseError& error) {
    throw weft::Error("{} (see --help)", printable_path(error.what()));
  }

  if (arguments.indexes) {
    settle_index_name(app, arguments);
  } else {
    merges ? settle_merging(app, arguments) : settle_alignment(app, arguments, dialect, files);
  }
  job.command_line = fmt::to_string(fmt::join(argv, argv + argc, " "));
  std::ranges::copy(inputs_of(job), std::back_inserter(arguments.inputs));
  return arguments;
}

}  // namespace gpualign
