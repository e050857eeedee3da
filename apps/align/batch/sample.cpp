#include "align/batch/sample.hpp"

#include <memory>

#include "align/batch/context.hpp"

namespace gpualign {
namespace {

Reference reference_of(std::string_view genome) {
  Reference reference;
  reference.add("sample", genome);
  return reference;
}

struct SeedWorkload {
  static constexpr std::size_t kMinSeedsPerRead = 16;  // on average, a read has twice as many

  const SampleReads sample;
  const Options options;
  Context context{sample.database(), options};
  std::vector<Seed> items;

  SeedWorkload(std::size_t size, std::uint64_t seed)
      : sample({.genome_length = 4'000'000, .reads = size / kMinSeedsPerRead + 8, .seed = seed}) {
    context.load(sample.reads());
    for (ReadIndex read = 0; read < context.reads().size() && items.size() < size; ++read) {
      context.shape.for_each_in(context.bases, context.forward_strand(read), [&](Position at) {
        const std::optional<Seed> found = context.seed_at(read, at);
        if (found && items.size() < size) items.push_back(*found);
      });
    }
  }
};

}  // namespace

SampleReads::SampleReads(const Setup& setup)
    : random_(setup.seed),
      genome_(make_genome(setup.genome_length)),
      database_(reference_of(genome_), setup.exhaustive) {
  for (std::size_t i = 0; i < setup.reads; ++i) {
    const std::size_t gap = setup.gapped && i % 3 == 0 ? 1 + i % 7 : 0;
    const std::size_t span = setup.read_length + gap;
    bases_ += changed(
        genome_.substr(random_() % (genome_.size() - span), span).erase(setup.read_length / 2, gap),
        setup.redrawn);
  }
  bases_.resize(bases_.size() + kReadPadding);
  for (std::size_t i = 0; i < setup.reads; ++i) {
    reads_.push_back(
        {.bases = std::string_view(bases_).substr(i * setup.read_length, setup.read_length)});
  }
}

/// Replaces each base, with probability `share`, by a random one, which may be the same.
std::string SampleReads::changed(std::string bases, double share) {
  for (char& base : bases) {
    if (std::bernoulli_distribution(share)(random_)) base = "ACGT"[random_() % 4];
  }
  return bases;
}

std::string SampleReads::make_genome(std::size_t length) {
  const std::string family = changed(std::string(300, 'A'), 1);
  std::string genome;
  while (genome.size() < length)
    genome += changed(std::string(2700, 'A'), 1) + changed(family, 0.1);
  return genome;
}

weft::Sample seed_sample(std::size_t size, std::uint64_t seed) {
  return weft::sample_of<Seed>(std::make_shared<SeedWorkload>(size, seed));
}

}  // namespace gpualign
