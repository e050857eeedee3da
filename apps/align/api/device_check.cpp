#include "align/api/device_check.hpp"

#include <algorithm>
#include <random>
#include <string_view>
#include <utility>

#include <weft/pipeline/placement.hpp>

#include "align/api/sequence_source.hpp"
#include "align/mapping/batching.hpp"
#include "align/mapping/feed.hpp"
#include "align/output/other_strand.hpp"

namespace gpualign {
namespace {

// The genome:
//
//   0                2000         2400                              4400
//   | unique bases   | a copy of  | 40 copies of a motif, each      |
//   |                | 1600..2000 | followed by bases of its own    |
//
// Exhaustive mapping has no seeds, and takes only the first 2,400 bases.
constexpr std::size_t kTwinLength = 400;
constexpr std::size_t kTwin = 2000;
constexpr std::size_t kMotifs = kTwin + kTwinLength;

/// A seed in the motif has so many hits that it is looked up again, with its context.
constexpr int kMotifCopies = 40;

std::string make_check_genome(bool exhaustive) {
  std::minstd_rand random;
  const auto draw = [&](std::size_t length) {
    std::string bases(length, 'A');
    for (char& base : bases) base = "ACGT"[random() >> 8 & 3];
    return bases;
  };
  std::string genome = draw(kTwin);
  genome += genome.substr(kTwin - kTwinLength);
  const std::string motif = draw(30);
  for (int copy = 0; copy < kMotifCopies && !exhaustive; ++copy) genome += motif + draw(20);
  return genome;
}

Database check_database(std::string_view genome, bool exhaustive) {
  Reference reference;
  reference.add("sample", genome);
  return {std::move(reference), exhaustive};
}

/// Substitutes every `step`th base.
std::string with_errors(std::string bases, std::size_t step) {
  for (std::size_t i = step / 2; i < bases.size(); i += step)
    bases[i] = bases[i] == 'A' ? 'C' : 'A';
  return bases;
}

std::string reversed_strand(std::string_view bases) {
  std::string other(bases.size(), 'N');
  reverse_complement_letters(bases, other.data());
  return other;
}

Sequence read_of(std::size_t number, std::string bases) {
  std::string qualities(bases.size(), '!');
  for (std::size_t i = 0; i < qualities.size(); ++i) qualities[i] = static_cast<char>('+' + i % 31);
  return {fmt::format("sample{}", number), std::move(bases), std::move(qualities)};
}

}  // namespace

CheckSample::CheckSample(bool exhaustive)
    : genome_(make_check_genome(exhaustive)), database_(check_database(genome_, exhaustive)) {
  // A short deletion and a short insertion, which a band holds.
  add_pair(with_errors(genome_.substr(900, 153).erase(70, 3), 40),
           with_errors(genome_.substr(1100, 148).insert(60, "GT"), 50));
  if (exhaustive) return;
  add_other_pairs();
  add_single_reads();
}

/// Both are given on the forward strand.
void CheckSample::add_pair(const std::string& read, const std::string& mate) {
  reads_.push_back(read_of(reads_.size(), read));
  mates_.push_back(read_of(mates_.size(), reversed_strand(mate)));
}

void CheckSample::add_other_pairs() {
  const auto at = [&](std::size_t start, std::size_t length = 100) {
    return genome_.substr(start, length);
  };
  // Sparse seeds alone place these two pairs. The second pair fits two places equally well.
  add_pair(at(0), at(200).replace(50, 1, 1, 'N'));
  add_pair(at(kTwin + 20), at(kTwin + 250));
  // Frequent seeds, and a mate that needs the dense ones.
  add_pair(at(kMotifs + 110), with_errors(at(kMotifs + 300), 19));
  // Only the thorough search's inexact seeds find this read.
  add_pair(with_errors(at(300, 124).erase(60, 4), 11), with_errors(at(1400), 11));
  // No seed finds this mate, whose ends have the most errors, so it must be rescued.
  add_pair(at(500), with_errors(at(650, 42), 6) + with_errors(at(692, 66), 11) +
                        with_errors(at(758, 42), 6));
  // A deletion that is too long for the band.
  add_pair(at(1100, 270).erase(100, 70), at(1450));
}

void CheckSample::add_single_reads() {
  // The long reads have short and long gaps between their seeds, and ends that hold no seed.
  const auto long_read = [&](std::size_t start) {
    std::string middle = genome_.substr(start + 30, 640);
    middle.erase(500, 60).insert(330, "TTAGC").erase(150, 2);
    return with_errors(genome_.substr(start, 30), 8) + with_errors(middle, 23) +
           with_errors(genome_.substr(start + 670, 30), 8);
  };
  for (const std::string& bases : {long_read(100), reversed_strand(long_read(kTwin - 100)),
                                   with_errors(genome_.substr(1000, 100), 30)})
    singles_.push_back(read_of(singles_.size(), bases));
}

CheckSample::Mapped CheckSample::map(const Mapping& job, const weft::Design& design,
                                     const std::any& stream) const {
  Options options = job.options;
  options.min_score = std::min(options.min_score, 30 * options.match);
  Mapper mapper({database_, options, job.kernels, job.read_group}, design, stream);
  TextBuffer records;
  const auto map_all = [&](std::vector<SequenceSource::List> lists) {
    SequenceSource source(std::move(lists), {}, genome_.size());
    Feed feed(source, {}, std::nullopt);
    for (Portion portion; feed.next(portion, kMappingBatch);)
      mapper.run(portion.reads(), {}, Want::output).write(records);
  };
  map_all({{"reads", reads_}, {"mates", mates_}});
  map_all({{"reads", singles_}});
  return {std::string(records.text()), mapper.report()};
}

void check_gpu(const Mapping& job, const weft::Design& design, const weft::OpenGpu& gpu) {
  const CheckSample sample(job.options.exhaustive);
  if (sample.map(job, design, gpu.new_stream()).records !=
      sample.map(job, weft::wholly_on_cpu(design)).records)
    throw weft::DeviceError("its records for a sample differ from the CPU's");
}

}  // namespace gpualign
