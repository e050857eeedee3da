// Batches of reads for the tuner, with the records that the scalar references give them.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include <weft/pipeline/workload.hpp>

#include "align/batch/sample.hpp"

namespace gpualign {

/// Returns true if the design maps exhaustively, false if it maps with seeds, and nullopt if it
/// does not lead from reads to alignment records.
std::optional<bool> search_kind_of(const weft::Design& design);

struct TuningSetup {
  weft::Design design;  ///< any of its points
  const weft::Registry& kernels;
  bool exhaustive = false;
  std::optional<std::size_t> fragments;  ///< by default, enough for some milliseconds on each core
};

struct ReadRecipe {
  std::string name;
  SampleReads::Setup setup;
};

std::vector<ReadRecipe> read_suite(bool exhaustive);

weft::Workload generated_workload(const TuningSetup& setup, ReadRecipe recipe);

/// A workload that is made of the first reads of the files.
weft::Workload read_workload(const TuningSetup& setup, const std::string& reference,
                             const std::string& reads, const std::optional<std::string>& mates);

}  // namespace gpualign
