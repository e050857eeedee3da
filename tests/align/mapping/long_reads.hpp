// The fixture that the tests of long reads share.
#pragma once

#include <gmock/gmock.h>

#include <algorithm>
#include <sstream>
#include <string>
#include <vector>

#include "align/trial.hpp"

namespace gpualign::testing {

using ::testing::ElementsAre;
using ::testing::IsEmpty;
using ::testing::SizeIs;

class LongReads : public ::testing::Test {
 protected:
  Random random{1};
  Trial trial{.contigs = {random.text(60'000), random.text(40'000)}};

  std::string cut(std::size_t begin, std::size_t length, std::size_t contig = 0) const {
    return trial.contigs[contig].substr(begin, length);
  }

  static std::string repeated(const std::string& unit, std::size_t copies) {
    std::string bases;
    while (bases.size() < copies * unit.size()) bases += unit;
    return bases;
  }

  /// A copy of `bases` in which about the fraction `errors` are substituted, inserted or deleted.
  std::string noisy(const std::string& bases, double errors) {
    return random.mutate(bases, errors * 2 / 3, errors / 7);
  }

  /// Adds a noisy read of each strand.
  void add_both_strands(const std::string& bases, double errors) {
    trial.reads.push_back(noisy(bases, errors));
    trial.reads.push_back(noisy(other_strand(bases), errors));
  }

  /// Runs the trial. Returns each read's primary and supplementary records, sorted by contig and
  /// position.
  std::vector<std::vector<SamRecord>> parts_by_read() {
    std::vector<std::vector<SamRecord>> parts;
    for (const SamRecord& primary : trial.run()) parts.push_back({primary});
    for (const SamRecord& part : trial.supplementary)
      parts.at(std::stoul(part.name.substr(1))).push_back(part);
    for (std::vector<SamRecord>& own : parts) {
      std::ranges::sort(own, {},
                        [](const SamRecord& part) { return std::tie(part.contig, part.position); });
    }
    return parts;
  }

  /// The lengths of the CIGAR's operations of these kinds that have at least `least` bases.
  static std::vector<int> runs(const SamRecord& record, std::string_view operations,
                               int least = 1) {
    std::istringstream cigar(record.cigar);
    std::vector<int> lengths;
    for (int length = 0; cigar >> length;) {
      if (operations.find(static_cast<char>(cigar.get())) != std::string::npos && length >= least)
        lengths.push_back(length);
    }
    return lengths;
  }

  static int total(const SamRecord& record, std::string_view operations, int least = 1) {
    int sum = 0;
    for (const int length : runs(record, operations, least)) sum += length;
    return sum;
  }
};

}  // namespace gpualign::testing
