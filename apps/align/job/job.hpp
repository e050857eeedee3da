// One run of the aligner, from files to a file.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "align/api/stream_aligner.hpp"
#include "align/files/output_file.hpp"
#include "align/input/read_source.hpp"
#include "align/mapping/gpu_back_end.hpp"
#include "align/output/bam_index.hpp"
#include "align/output/header.hpp"
#include "align/output/output_request.hpp"
#include "align/output/sorting/duplicate_metrics.hpp"
#include "align/search/request.hpp"
#include "align/tuning/design_choice.hpp"

namespace gpualign {

/// Reads that are mapped together, with insert sizes of their own.
struct Lane {
  std::string reads;
  std::optional<std::string> mates;
  ReadGroup read_group;
};

struct Job {
  std::string reference;
  std::optional<std::string> index_beside;  ///< is used if it was made from `reference`
  bool ignores_alts = false;                ///< ALT contigs are then like any others
  std::string reads;
  std::optional<std::string> mates;
  std::vector<Lane> more_lanes;
  std::optional<std::string> cram_reference;  ///< that of CRAM input, if it is not `reference`
  std::vector<std::string> merged;  ///< files of unsorted BAM to merge, in place of any reads
  ReadOptions read_options;
  Shard shard;
  Options options;
  OutputRequest output;
  std::optional<search::Request> search;  ///< set for a database search, and not for mapping
  std::optional<std::size_t> memory;      ///< the most bytes for sorting, or for a search
  std::string temp;                ///< the folder for what does not fit, or empty for the system's
  std::optional<Library> library;  ///< the insert sizes, if they are not to be learned
  ReadGroup read_group;
  std::string header_lines;
  std::string command_line;

  std::optional<std::string> design_file;  ///< nullopt for the built-in design
  std::vector<std::string> settings;
  std::optional<std::size_t> batch_size;  ///< in reads, or in pairs
  weft::DeviceRequest devices;
  GpuSupport gpus;
  TuningRequest tuning;

  std::vector<Lane> lanes() const {
    std::vector<Lane> all{{reads, mates, read_group}};
    all.insert(all.end(), more_lanes.begin(), more_lanes.end());
    return all;
  }
};

struct Outcome {
  Tally tally;
  Options options;      ///< the job's, with what was learned of the reads
  Library library;      ///< at the end of the input
  weft::Design design;  ///< the one that the job started with
  DesignHistory history;
  weft::Report report;
  std::vector<weft::DeviceShare> devices;
  std::uint64_t reads_per_item = 1;  ///< 2 if the items of `devices` are pairs
  double reference_seconds = 0;      ///< to read and index the reference
  double mapping_seconds = 0;
  StreamSeconds stream_seconds;
  std::optional<SortedFileIndex> index;  ///< for the caller to write beside the output
  std::vector<DuplicateCounts> duplicates;
};

/// Callbacks for a job's warnings and progress. Calls never overlap.
struct Listener {
  std::function<void(const std::string&)> warn = [](const std::string&) {};
  /// `done` is the fraction of the input that is done, if its size is known.
  std::function<void(const Tally&, std::optional<double> done)> advance =
      [](const Tally&, std::optional<double>) {};
  std::function<void(const std::string&)> note = [](const std::string&) {};
};

/// A runner's setup with the job's devices, for the caller to add the designs to.
weft::RunnerSetup device_setup(const Job& job, const Listener& listener);

/// Writes the records, on the threads of the current oneTBB arena. The caller commits the output.
Outcome run(const Job& job, OutputFile& output, const Listener& listener = {});

namespace search {
/// What `run` calls for a job that is a database search.
Outcome run(const Job& job, OutputFile& file, const Listener& listener);
}  // namespace search

}  // namespace gpualign
