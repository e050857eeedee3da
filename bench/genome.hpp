// Generates a reproducible random genome with human-like repeats.
//
// The approximate share of the bases in each kind of sequence, apart from unique sequence:
//
//   10%  a short repeat family with 64 subfamilies, like Alu
//   17%  a long repeat family whose copies are mostly truncated, like L1
//   17%  500 old, diverged repeat families
//    3%  arrays of higher-order satellites
//    1%  simple repeats
//    5%  duplications of 1 to 100 kb
//    1%  runs of N
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <random>
#include <string>
#include <string_view>
#include <vector>

namespace weft::bench {

class Genome {
 public:
  static constexpr std::size_t kChromosomes = 24;

  Genome() {
    const auto branches = [&](std::size_t length, std::size_t count, double divergence) {
      const std::string root = unique(length);
      std::vector<std::string> all(count);
      std::ranges::generate(all, [&] { return aged(root, divergence); });
      return all;
    };
    short_ = branches(300, 64, 0.04);
    long_ = branches(6000, 32, 0.06);
    satellites_ = branches(171, 256, 0.15);
    std::ranges::generate(old_, [&] { return unique(between(200, 2000)); });
  }

  /// Returns a genome with the same repeat families, whose next chromosomes depend on `seed`.
  Genome reseeded(std::uint64_t seed) const {
    Genome other = *this;
    other.random_.seed(seed);
    return other;
  }

  std::string chromosome(std::size_t length) {
    // Each kind's weight is its percentage of the bases, divided by its mean length.
    std::discrete_distribution<int> kind{10 / 300., 17 / 1300., 17 / 1100., 3 / 2e5,
                                         1 / 60.,   5 / 5e4,    1 / 5e4,    46 / 600.};
    std::string text = unique(200'000);
    while (text.size() < length) text += element(kind(random_), text);
    text.resize(length);
    return text;
  }

 private:
  std::string element(int kind, std::string_view before) {
    switch (kind) {
      case 0: return inserted(pick(short_), 0.02, 0.16);
      case 1: {
        const std::size_t length = between(0, 9) == 0 ? 6000 : between(100, 1500);
        return inserted(pick(long_).substr(6000 - length), 0.01, 0.2);
      }
      case 2: return inserted(pick(old_), 0.15, 0.3);
      case 3: {
        std::string unit;
        for (std::size_t monomers = between(2, 16); monomers > 0; --monomers)
          unit += pick(satellites_);
        return tandem(unit, between(10'000, 400'000), 0.01);
      }
      case 4: return tandem(unique(between(1, 6)), between(20, 100), 0.03);
      case 5:
        return inserted(before.substr(between(0, before.size() - 100'000), between(1000, 100'000)),
                        0.002, 0.08);
      case 6: return std::string(between(100, 100'000), 'N');
      default: return unique(between(1, 1200));
    }
  }

  std::size_t between(std::size_t least, std::size_t most) {
    return least + random_() % (most - least + 1);
  }
  std::string_view pick(const auto& all) { return all[between(0, all.size() - 1)]; }

  /// Returns random bases, of which 40% are G or C.
  std::string unique(std::size_t length) {
    std::string text(length, ' ');
    std::ranges::generate(text, [&] { return "AAATTTCCGG"[between(0, 9)]; });
    return text;
  }

  std::string aged(std::string_view original, double divergence) {
    std::string text(original);
    std::geometric_distribution<std::size_t> spared(divergence);
    for (std::size_t at = spared(random_); at < text.size(); at += 1 + spared(random_)) {
      const std::size_t base = std::string_view("ACGT").find(text[at]);
      if (base < 4) text[at] = "ACGT"[(base + between(1, 3)) % 4];
    }
    return text;
  }

  std::string inserted(std::string_view original, double least, double most) {
    std::string text = aged(original, std::uniform_real_distribution(least, most)(random_));
    if (between(0, 1) == 0) return text;
    std::ranges::reverse(text);
    for (char& base : text) base = "TGCAN"[std::string_view("ACGTN").find(base)];
    return text;
  }

  std::string tandem(const std::string& unit, std::size_t length, double divergence) {
    std::string text;
    while (text.size() < length) text += unit;
    return aged(text, divergence);
  }

  std::mt19937_64 random_{1};
  std::vector<std::string> short_, long_, satellites_;
  std::array<std::string, 500> old_;
};

}  // namespace weft::bench
