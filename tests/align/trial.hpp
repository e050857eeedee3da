#pragma once

#include <fmt/core.h>

#include <string>
#include <utility>
#include <vector>

#include "align/job/job.hpp"
#include "align/sam.hpp"
#include "support/random.hpp"
#include "support/scratch.hpp"

namespace gpualign::testing {

using weft::testing::Random;

inline std::string with_mismatches(std::string read, std::initializer_list<int> offsets) {
  for (const int offset : offsets) read[offset] = read[offset] == 'A' ? 'C' : 'A';
  return read;
}

/// A run of the aligner on sequences given in code. Contigs are named a, b, c and so on.
struct Trial {
  std::vector<std::string> contigs;
  std::vector<std::string> reads;
  std::vector<std::string> mates;
  std::string alt_contigs;      ///< the ALT contigs' names, one on each line
  bool backwards = false;       ///< the files list the last read first
  std::optional<char> quality;  ///< one quality for every base, in place of a mixture
  ReadOptions read_options;
  Shard shard;
  Options options;
  ReadGroup read_group;
  std::optional<std::string> design_file;
  std::vector<std::string> settings;
  std::optional<std::size_t> batch_size;
  weft::DeviceRequest devices{.gpu_after_seconds = 0};  ///< no GPU is left opening after a test
  GpuSupport gpus;
  Outcome outcome;
  std::vector<SamRecord> supplementary;

  static std::string contig_name(std::size_t number) {
    return number < 26 ? std::string(1, static_cast<char>('a' + number))
                       : fmt::format("c{}", number);
  }

  /// Adds the two ends of a fragment as a pair.
  void add_pair(const std::string& fragment, std::size_t length) {
    reads.push_back(fragment.substr(0, length));
    mates.push_back(other_strand(fragment).substr(0, length));
  }

  std::string sam() {
    const weft::testing::Scratch folder;
    std::string fasta;
    for (std::size_t i = 0; i < contigs.size(); ++i)
      fasta += fmt::format(">{} contig {}\n{}\n", contig_name(i), i + 1, contigs[i]);
    Job job{.reference = folder.write("ref.fa", fasta),
            .reads = folder.write("reads.fq", fastq(reads)),
            .read_options = read_options,
            .shard = shard,
            .options = options,
            .read_group = read_group,
            .design_file = design_file,
            .settings = settings,
            .batch_size = batch_size,
            .devices = devices,
            .gpus = gpus};
    if (!alt_contigs.empty()) folder.write("ref.fa.alt", alt_contigs);
    if (!mates.empty()) job.mates = folder.write("mates.fq", fastq(mates));
    OutputFile output(folder.path("out.sam"), {});
    outcome = gpualign::run(job, output);
    output.commit();
    return folder.read("out.sam");
  }

  /// Runs the aligner. Returns the primary records, each checked against its read, contig and mate.
  std::vector<SamRecord> run() {
    std::map<std::string, const std::string*> by_name;
    for (std::size_t i = 0; i < contigs.size(); ++i) by_name[contig_name(i)] = &contigs[i];
    std::vector<SamRecord> records;
    supplementary.clear();
    for (const SamRecord& record : parse_sam(sam())) {
      (record.supplementary() ? supplementary : records).push_back(record);
      const std::size_t number = std::stoul(record.name.substr(1));
      const std::size_t length =
          std::max(reads.at(number).size(), mates.empty() ? 0 : mates[number].size());
      const bool is_long =
          !options.exhaustive && std::cmp_greater(length, outcome.options.longest_short_read);
      if (record.mapped()) expect_true_tags(record, *by_name.at(record.contig), options, is_long);
    }
    EXPECT_EQ(records.size(), reads.size() + mates.size());
    for (std::size_t i = 0; i < records.size(); ++i) {
      const std::size_t number = mates.empty() ? i : i / 2;
      const bool second = !mates.empty() && i % 2 == 1;
      expect_is_read(records[i], number, (second ? mates : reads).at(number));
      EXPECT_EQ(records[i].flag & 0xC1, mates.empty() ? 0 : second ? 0x81 : 0x41);
      if (!mates.empty()) expect_knows_its_mate(records[i], records[i ^ 1]);
    }
    return records;
  }

 private:
  std::string qualities(std::size_t length) const {
    std::string text;
    for (std::size_t i = 0; i < length; ++i) text += quality.value_or('0' + i % 41);
    return text;
  }

  std::string fastq(const std::vector<std::string>& sequences) const {
    std::string text;
    for (std::size_t place = 0; place < sequences.size(); ++place) {
      const std::size_t i = backwards ? sequences.size() - 1 - place : place;
      text += fmt::format("@r{}\n{}\n+\n{}\n", i, sequences[i], qualities(sequences[i].size()));
    }
    return text;
  }

  void expect_is_read(const SamRecord& record, std::size_t number, const std::string& read) const {
    EXPECT_EQ(record.name, fmt::format("r{}", number));
    std::string expected = qualities(read.size());
    if (record.reverse()) std::ranges::reverse(expected);
    EXPECT_EQ(record.qualities, read.empty() ? "*" : expected);
    EXPECT_EQ(record.bases, read.empty() ? "*" : record.reverse() ? other_strand(read) : read);
  }
};

/// Contigs with families of repeats, tandem repeats and ambiguous letters, and pairs from them that
/// range from perfect to unmappable.
inline Trial awkward_trial(std::uint64_t seed, int pairs, int pieces = 150) {
  Random random(seed);
  const std::string family = random.text(300);
  const std::string twin = random.text(700);
  Trial trial{.contigs = std::vector<std::string>(3, random.text(1))};
  for (int i = 0; i < pieces; ++i) {
    std::string& contig = trial.contigs[i % 3];
    contig += random.text(random.between(50, 400));
    contig += random.mutate(family, random.pick(std::array{0.0, 0.01, 0.1}), 0.003);
    if (random.chance(0.1)) contig += twin;
    if (random.chance(0.1)) contig += random.text(random.between(1, 30), "NNNRY");
    const std::string unit = random.text(random.between(1, 20));
    for (int copies = random.chance(0.1) ? 30 : 0; copies > 0; --copies) contig += unit;
  }
  for (int i = 0; i < pairs; ++i) {
    const std::string& contig = trial.contigs[i % 3];
    std::string fragment = contig.substr(random.between(0, static_cast<int>(contig.size()) - 50),
                                         random.between(250, 350));
    const double errors = random.pick(std::array{0.0, 0.005, 0.01, 0.05, 0.3});
    fragment = random.mutate(fragment, errors, errors / 5, random.chance(0.1) ? "ACGTN" : "ACGT");
    trial.add_pair(random.chance(0.5) ? fragment : other_strand(fragment),
                   random.pick(std::array{10, 50, 100, 150, 300}));
  }
  return trial;
}

}  // namespace gpualign::testing
