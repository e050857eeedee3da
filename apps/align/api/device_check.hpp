// The check that a GPU must pass before it maps a job's reads.
#pragma once

#include <any>
#include <string>
#include <vector>

#include <weft/core/gpu_back_end.hpp>

#include "align/mapping/mapper.hpp"
#include "gpualign/aligner.hpp"

namespace gpualign {

/// A small generated reference, with reads that are made to reach every module of the shipped
/// designs. The job's own reads would not, and in exhaustive mapping one could take minutes.
class CheckSample {
 public:
  struct Mapped {
    std::string records;
    weft::Report report;
  };

  explicit CheckSample(bool exhaustive);

  const Database& database() const { return database_; }
  const std::vector<Sequence>& first_reads() const { return reads_; }

  /// Maps the sample with the job's options and kernels.
  Mapped map(const Mapping& job, const weft::Design& design, const std::any& stream = {}) const;

 private:
  void add_pair(const std::string& read, const std::string& mate);
  void add_other_pairs();
  void add_single_reads();

  const std::string genome_;
  const Database database_;
  std::vector<Sequence> reads_;
  std::vector<Sequence> mates_;
  std::vector<Sequence> singles_;
};

/// Throws a DeviceError unless the GPU gives the CPU's records for a CheckSample.
void check_gpu(const Mapping& job, const weft::Design& design, const weft::OpenGpu& gpu);

}  // namespace gpualign
