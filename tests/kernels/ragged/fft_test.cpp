#include <numbers>

#include "kernels/ragged/checks.hpp"
#include "support/refuses.hpp"

namespace weft::testing {
namespace {

template <class T>
void expect_both_kinds(const std::vector<std::size_t>& lengths, const Schedule& schedule) {
  fft::Fft<T> fft(schedule);
  expect_transforms<std::complex<T>>(fft, lengths, 1);
  expect_transforms<T>(fft, lengths, 2);
}

TEST(Fft, ItsReferenceIsTheDefinition) {
  for (const std::size_t n : {1, 2, 12, 31, 90}) {
    std::vector<fft::Precise> signal(n);
    fill_randomly(std::span(signal), n);
    const std::vector<fft::Precise> spectrum = fft::precise_transform(signal);
    for (std::size_t k = 0; k < n; ++k) {
      fft::Precise sum;
      for (std::size_t j = 0; j < n; ++j) {
        sum += signal[j] * std::polar(1.0L, -2 * std::numbers::pi_v<long double> * (j * k % n) / n);
      }
      EXPECT_LT(std::abs(sum - spectrum[k]), 100 * std::numeric_limits<long double>::epsilon());
    }
  }
}

TEST(Fft, IsWithinItsBoundUnderEveryDesign) {
  const auto designs = designs_of(fft::variants(), {{"variant", {"per_lane", "per_vector"}},
                                                    {"radix", {"2", "4", "8", "16"}},
                                                    {"largest_prime", {"7", "127"}}});
  on_every_design(designs, [](const Schedule& schedule, std::uint64_t seed) {
    std::vector<std::size_t> lengths = some_lengths(12, 300, seed);
    lengths.insert(lengths.end(), 19, 1 + seed * 7 % 60);
    (seed % 4 < 2 ? expect_both_kinds<float> : expect_both_kinds<double>)(lengths, schedule);
  });
}

TEST(Fft, TakesEveryShortLengthAndLongOnesOfEachKind) {
  std::vector<std::size_t> lengths{256, 512, 1009, 2 * 331, 67 * 71, 4096, 3 * 5 * 7 * 11};
  for (std::size_t length = 0; length <= 130; ++length) lengths.push_back(length);
  on_every_target([&] {
    expect_both_kinds<float>(lengths, fft::default_schedule());
    expect_both_kinds<double>(lengths, {.variant = std::string(kPerVector)});
    expect_both_kinds<double>(std::vector<std::size_t>(5, 2 * 131), fft::default_schedule());
  });
}

TEST(Fft, ThreadsShareOneLongTransformAndGiveTheSameBits) {
  for (const std::size_t length : {1 << 14, 105 * 135, 4099, 100, 1}) {
    const std::vector<std::size_t> lengths{length / 100, length, 0};
    const auto signals = random_batch<std::complex<float>>(lengths, length);
    Ragged<std::complex<float>> alone(lengths);
    Ragged<std::complex<float>> shared(lengths);
    const Schedule schedule{.variant = std::string(kPerVector), .grain = 1};
    fft::Fft<float> fft(schedule);
    with_threads(1, [&] { fft.forward(signals.view(), alone.view()); });
    with_threads(3, [&] {
      fft.forward(signals.view(), shared.view());
      expect_both_kinds<float>(lengths, schedule);
    });
    EXPECT_TRUE(std::ranges::equal(shared.values(), alone.values())) << length;
  }
}

TEST(Fft, APlainCallBinsALargeBatchInWindows) {
  const auto binning_for = [](std::size_t signals) {
    std::vector<std::size_t> offsets = Lengths{Family::uniform, 2, 64}.draw(signals, 1);
    std::partial_sum(offsets.begin(), offsets.end(), offsets.begin());
    return with_threads(1, [&] { return name_of(fft::schedule_for(offsets).binning); });
  };
  EXPECT_EQ(binning_for(1000), "sorted");
  EXPECT_EQ(binning_for(20'000), "windowed");
  EXPECT_EQ(binning_for(100'000), "windowed");
}

TEST(Fft, ANanStaysInItsOwnSignal) {
  auto signals = random_batch<float>(std::vector<std::size_t>(20, 9), 1);
  signals[3][4] = NAN;
  Ragged<std::complex<float>> spectra(std::vector<std::size_t>(20, 5));
  fft::Fft<float>().forward(signals.view(), spectra.view());
  for (std::size_t i = 0; i < spectra.size(); ++i)
    EXPECT_EQ(std::isnan(spectra[i][1].real()), i == 3);
}

TEST(Fft, BinningFillsTheLanesAndPlansAreKept) {
  const std::vector<std::size_t> lengths = Lengths{Family::uniform, 9, 15}.draw(2000, 1);
  auto signals = random_batch<std::complex<float>>(lengths, 1);
  with_threads(1, [&] {
    fft::Fft<float> binned;
    EXPECT_GT(binned.forward(signals.view(), signals.view()).occupancy(), 0.9);
    fft::Fft<float> windowed({.binning = binning::Windowed{}});
    EXPECT_GT(windowed.forward(signals.view(), signals.view()).occupancy(), 0.9);
    const std::size_t plans = binned.plans().size();
    binned.forward(signals.view(), signals.view());
    EXPECT_EQ(binned.plans().size(), plans);
    fft::Fft<float> unbinned({.binning = binning::None{}});
    EXPECT_LT(unbinned.forward(signals.view(), signals.view()).occupancy(), 0.7);
  });
}

TEST(Fft, TakesAnEmptyBatchAndRefusesABadOneUnchanged) {
  using Value = std::complex<float>;
  using Sizes = std::vector<std::size_t>;
  fft::Fft<float> fft;
  EXPECT_EQ(fft.forward(RaggedView<const Value>(), RaggedView<Value>()).items, 0);
  const auto signals = random_batch<Value>(Sizes{4, 6}, 1);
  Ragged<Value> spectra(Sizes{4, 5});
  EXPECT_TRUE(
      refuses([&] { fft.forward(signals.view(), spectra.view()); }, "signal 1 has 6 samples"));
  EXPECT_TRUE(
      refuses([&] { fft.forward(random_batch<float>(Sizes{4, 8}, 1).view(), spectra.view()); },
              "has 3 values, not 4"));
  EXPECT_TRUE(
      refuses([&] { fft.forward(Ragged<Value>(Sizes{4}).view(), spectra.view()); }, "1 inputs"));
  EXPECT_EQ(std::ranges::count(spectra.values(), Value()), 9);
  const Sizes early{0, 4};
  const Sizes late{2, 6};
  EXPECT_TRUE(refuses(
      [&] { fft.forward(RaggedView<Value>(spectra.values(), early), {spectra.values(), late}); },
      "overlap"));
}

}  // namespace
}  // namespace weft::testing
