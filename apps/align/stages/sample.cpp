#include "align/stages/sample.hpp"

#include <memory>
#include <random>
#include <string>
#include <vector>

#include "align/stages/context.hpp"

namespace gpualign {
namespace {

constexpr std::size_t kReadLength = 150;

class SeedWorkload {
 public:
  SeedWorkload(std::size_t size, std::uint64_t seed) : random_(seed) {
    constexpr std::size_t kFewestSeedsOfARead = 16;  // on average, a read has twice as many
    const std::size_t count = size / kFewestSeedsOfARead + 8;
    for (std::size_t i = 0; i < count; ++i) {
      bases_ +=
          changed(genome_.substr(random_() % (genome_.size() - kReadLength), kReadLength), 0.04);
    }
    for (std::size_t i = 0; i < count; ++i) {
      reads_.push_back({.bases = std::string_view(bases_).substr(i * kReadLength, kReadLength)});
    }
    context.load({reads_, bases_});
    for (ReadIndex read = 0; read < count && items.size() < size; ++read) {
      context.evidence[read].dense = true;
      context.index().shape().for_each_in(
          context.bases(), context.forward_strand(read), [&](Position at) {
            const std::optional<Seed> found = context.seed_at(read, at);
            if (found && items.size() < size) items.push_back(*found);
          });
    }
  }

 private:
  /// Draws this share of the bases afresh.
  std::string changed(std::string bases, double share) {
    for (char& base : bases) {
      if (std::bernoulli_distribution(share)(random_)) base = "ACGT"[random_() % 4];
    }
    return bases;
  }

  std::string make_genome() {
    const std::string family = changed(std::string(300, 'A'), 1);
    std::string genome;
    while (genome.size() < 4'000'000)
      genome += changed(std::string(2700, 'A'), 1) + changed(family, 0.1);
    return genome;
  }

  static Reference reference_of(std::string_view genome) {
    Reference reference;
    reference.add("sample", genome);
    return reference;
  }

  std::mt19937_64 random_;
  const std::string genome_ = make_genome();
  const Options options_;
  const Database database_{reference_of(genome_), false};
  std::string bases_;
  std::vector<Read> reads_;

 public:
  std::vector<Seed> items;
  Context context{database_, options_};
};

}  // namespace

weft::Sample seed_sample(std::size_t size, std::uint64_t seed) {
  return weft::sample_of<Seed>(std::make_shared<SeedWorkload>(size, seed));
}

}  // namespace gpualign
