// Synthetic references and reads, on which the aligner's kernels are checked and timed.
#pragma once

#include <cstdint>
#include <random>
#include <string>
#include <vector>

#include <weft/pipeline/oracle.hpp>

#include "align/index/database.hpp"
#include "align/input/limits.hpp"
#include "align/input/reads.hpp"

namespace gpualign {

/// A random reference that is one tenth repeats, and reads simulated from it.
class SampleReads {
 public:
  struct Setup {
    std::size_t genome_length;
    std::size_t reads;
    bool exhaustive = false;
    bool gapped = false;  ///< every third read has a deletion
    std::uint64_t seed = 1;
    std::size_t read_length = 150;
    double redrawn = 0.04;  ///< the fraction of a read's bases that are replaced at random
  };

  explicit SampleReads(const Setup& setup);
  SampleReads(const SampleReads&) = delete;
  SampleReads& operator=(const SampleReads&) = delete;

  const Database& database() const { return database_; }
  Reads reads() const {
    return {reads_, std::string_view(bases_).substr(0, bases_.size() - kReadPadding)};
  }

 private:
  std::string changed(std::string bases, double share);
  std::string make_genome(std::size_t length);

  std::mt19937_64 random_;
  const std::string genome_;
  const Database database_;
  std::string bases_;
  std::vector<Read> reads_;
};

/// A workload of `size` seeds from SampleReads, with a reference of 4 Mb.
weft::Sample seed_sample(std::size_t size, std::uint64_t seed);

}  // namespace gpualign
