// Measures what each strategy gains on skewed work, compared with not using it.
#include <cmath>
#include <complex>
#include <memory>
#include <string>
#include <vector>

#include <weft/kernels/write_once/escape_time.hpp>

#include "bench/kernels/alignments.hpp"

namespace weft::bench {
namespace {

template <class Kind>
std::string entry_name(const Kind& alternate) {
  const std::string name(name_of(alternate));
  return name == "none" ? "peer none" : name;
}

/// Query lengths follow a power law from 20 to 240, and a target is 1 to 4 times as long.
void enter_alignments() {
  static Alignments batch;
  testing::Random random(2);
  for (int i = 0; i < 32768; ++i) {
    const int length = static_cast<int>(20 / (1 - random.unit() * 11 / 12));
    batch.add(random, length, random.between(length, 4 * length));
  }
  for (const Binning& binning : alternates<Binning>()) {
    enter(batch.entry("binning/skewed alignments", entry_name(binning), sw::Output::score,
                      {.binning = binning, .compaction = compaction::None{}}));
  }
  for (const Compaction& compaction : alternates<Compaction>()) {
    enter(batch.entry("compaction/skewed alignments", entry_name(compaction), sw::Output::score,
                      {.binning = binning::None{}, .compaction = compaction}));
  }
  const std::string contest = "two threads/skewed alignments";
  Entry alone = batch.entry(contest, "peer one thread", sw::Output::score, {});
  alone.races_threads = true;
  enter(alone);
  for (const Balancing& balancing : alternates<Balancing>()) {
    Entry entry =
        batch.entry(contest, entry_name(balancing), sw::Output::score, {.balancing = balancing});
    entry.threads = 2;
    enter(entry);
  }
}

/// Random points around the Mandelbrot set: most escape in a few steps, and a fifth never do.
void enter_escape_times() {
  constexpr std::uint32_t kLimit = 1000;
  static std::vector<std::complex<float>> points(1 << 16);
  static std::vector<std::uint32_t> expected;
  testing::Random random(3);
  double steps = 0;
  for (std::complex<float>& c : points) {
    c = std::complex<double>(3 * random.unit() - 2, 2.5 * random.unit() - 1.25);
    std::uint32_t count = 0;
    for (std::complex<float> z; count < kLimit && std::norm(z) <= 4; z = z * z + c) ++count;
    steps += expected.emplace_back(count);
  }
  for (const Compaction& compaction : alternates<Compaction>()) {
    const auto counts = std::make_shared<std::vector<std::uint32_t>>(points.size());
    enter({"compaction/escape time", entry_name(compaction), "G steps/s", steps,
           [=] { return execute(EscapeTime(points, *counts, kLimit), {.compaction = compaction}); },
           [=] { return *counts == expected; }});
  }
}

[[maybe_unused]] const bool kEntered = (enter_alignments(), enter_escape_times(), true);

}  // namespace
}  // namespace weft::bench
