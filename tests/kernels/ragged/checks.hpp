// The properties that the ragged routines have on any device. Each takes the routine as a function.
#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <deque>
#include <numeric>

#include <weft/kernels/fft/fft.hpp>
#include <weft/kernels/fft/reference.hpp>
#include <weft/kernels/gemm/gemm.hpp>
#include <weft/kernels/segmented/segmented.hpp>
#include <weft/kernels/sort/sort.hpp>

#include "kernels/ragged/designs.hpp"
#include "kernels/ragged/operators.hpp"
#include "support/random.hpp"

namespace weft::testing {

/// Random bits, so NaNs too. Some seeds keep only a few of them, and all add the extremes.
template <class K>
Ragged<K> some_keys(std::span<const std::size_t> lengths, std::uint64_t seed) {
  using Word = sort::WordOf<K>;
  using Limits = std::numeric_limits<K>;
  const std::array<Word, 5> masks{~Word{0}, 0x1F0, ~Word{0}, 0xFF0FF, ~(~Word{0} >> 2) | 1};
  const std::array<K, 6> extremes{
      Limits::max(), Limits::lowest(), Limits::infinity(), K(-0.0), 0, std::bit_cast<K>(~Word{0})};
  Ragged<K> keys(lengths);
  const Ragged<Word> words = random_batch<Word>(lengths, seed);
  std::ranges::transform(words.values(), keys.values().begin(), [&](Word word) {
    const bool is_extreme = seed % 5 == 0 && word % 7 == 0;
    return is_extreme ? extremes[word / 7 % 6] : std::bit_cast<K>(Word(word & masks[seed % 5]));
  });
  return keys;
}

/// Numbers by value, -0 before +0, and then NaNs: positive ones by rising bits, negative by
/// falling.
template <class K>
bool sorts_before(K a, K b) {
  if constexpr (std::floating_point<K>) {
    const auto rank = [](K key) {
      const auto bits = std::bit_cast<sort::WordOf<K>>(key);
      const bool nan = std::isnan(key);
      return std::tuple(nan, nan ? 0 : key, std::signbit(key) == nan,
                        std::signbit(key) ? ~bits : bits);
    };
    return rank(a) < rank(b);
  }
  return a < b;
}

template <class K>
void expect_sorting_of(const Ragged<K>& keys, const auto& sort_keys, const auto& sort_pairs) {
  std::vector<std::uint32_t> places(keys.values().size());
  std::iota(places.begin(), places.end(), 0);
  std::vector<std::uint32_t> values = places;
  auto next = places.begin();
  for (std::size_t i = 0; i < keys.size(); ++i) {
    const std::size_t length = keys[i].size();
    std::stable_sort(next, next + std::ptrdiff_t(length), [&](std::uint32_t a, std::uint32_t b) {
      return sorts_before(keys.values()[a], keys.values()[b]);
    });
    next += std::ptrdiff_t(length);
  }
  const auto bits = [](K key) { return std::bit_cast<sort::WordOf<K>>(key); };
  const auto bits_at = [&](std::uint32_t place) { return bits(keys.values()[place]); };

  Ragged<K> alone = keys;
  sort_keys(alone.view());
  EXPECT_TRUE(std::ranges::equal(alone.values(), places, {}, bits, bits_at));
  Ragged<K> paired = keys;
  sort_pairs(paired.view(), std::span(values));
  EXPECT_TRUE(std::ranges::equal(paired.values(), places, {}, bits, bits_at));
  EXPECT_TRUE(values == places);
}

template <class K>
void expect_sorting(std::span<const std::size_t> lengths, std::uint64_t seed, const auto& sort_keys,
                    const auto& sort_pairs) {
  SCOPED_TRACE(fmt::format("seed {}", seed));
  expect_sorting_of(some_keys<K>(lengths, seed), sort_keys, sort_pairs);
}

/// The bound that docs/ragged.md states, on the norm of the error over that of the item.
template <class T, class Value>
void expect_close(std::span<Value> got, std::span<const fft::Precise> expected,
                  std::size_t length) {
  long double error = 0;
  long double norm = 0;
  for (std::size_t i = 0; i < got.size(); ++i) {
    error += std::norm(fft::Precise(got[i]) - expected[i]);
    norm += std::norm(expected[i]);
  }
  const long double bound = std::numeric_limits<T>::epsilon() * (2 + std::log2(length + 1) / 4);
  EXPECT_LE(std::sqrt(error), bound * std::sqrt(norm)) << "length " << length;
}

/// Forward against the reference, and back again in place. `Value` is T for real signals.
template <class Value, class T>
void expect_transforms(fft::Fft<T>& fft, const std::vector<std::size_t>& lengths,
                       std::uint64_t seed) {
  constexpr bool kReal = std::floating_point<Value>;
  std::vector<std::size_t> spectrum_lengths = lengths;
  if (kReal) std::ranges::transform(lengths, spectrum_lengths.begin(), fft::spectrum_length);
  const Ragged<Value> signals = random_batch<Value>(lengths, seed);
  Ragged<std::complex<T>> spectra(spectrum_lengths);
  fft.forward(signals.view(), spectra.view());
  for (std::size_t i = 0; i < lengths.size(); ++i) {
    const std::vector<fft::Precise> signal(signals[i].begin(), signals[i].end());
    const std::vector<fft::Precise> spectrum = fft::precise_transform(signal);
    expect_close<T>(spectra[i], spectrum, lengths[i]);
    std::copy_n(spectrum.begin(), spectra[i].size(), spectra[i].begin());
    if (!kReal || lengths[i] == 0) continue;
    spectra[i].front().imag(7);  // which the inverse must ignore
    if (lengths[i] % 2 == 0) spectra[i].back().imag(7);
  }
  Ragged<Value> again(lengths);
  if constexpr (kReal) {
    fft.inverse(spectra.view(), again.view());
  } else {
    again = spectra;
    fft.inverse(again.view(), again.view());
  }
  for (std::size_t i = 0; i < lengths.size(); ++i) {
    expect_close<T>(again[i], std::vector<fft::Precise>(signals[i].begin(), signals[i].end()),
                    lengths[i]);
  }
}

/// Of small whole numbers, so that every order of summing is exact. What must not be read is NaN,
/// and what must not be written stays so.
template <class T>
void expect_products(std::size_t count, std::size_t most, std::uint64_t seed,
                     const auto& multiply) {
  Random random(seed);
  std::deque<std::vector<T>> memory;
  const auto matrix = [&](std::size_t rows, std::size_t columns, bool is_read) {
    const bool by_rows = random.chance(0.6);
    if (!by_rows) std::swap(rows, columns);
    const std::size_t leading = columns + random.pick(std::array{0, 0, 1, 19});
    const std::size_t size = rows * columns == 0 ? 0 : (rows - 1) * leading + columns;
    const auto view =
        gemm::Matrix<T>::row_major(memory.emplace_back(size, NAN), rows, columns, leading);
    for (std::size_t i = 0; is_read && i < rows * columns; ++i) {
      view(i / columns, i % columns) = T(random.between(-4, 4));
    }
    return by_rows ? view : view.transposed();
  };
  std::vector<gemm::Product<T>> products;
  for (std::size_t i = 0; i < count; ++i) {
    const auto side = [&] {
      return i == 1 ? most - random.between(0, 17) : random.between(0, i % 4 == 0 ? 35 : 9);
    };
    const auto [m, n, k] = std::array<std::size_t, 3>{side(), side(), side()};
    const T alpha = random.pick(std::array<T, 5>{1, 1, 1, -0.5, 0});
    const T beta = random.pick(std::array<T, 4>{0, 0, 1, 2});
    products.push_back(
        {matrix(m, k, alpha != 0), matrix(k, n, alpha != 0), matrix(m, n, beta != 0), alpha, beta});
  }
  const auto before = memory;
  std::ranges::for_each(products, gemm::multiply_reference<T>);
  const auto expected = memory;
  for (std::size_t i = 0; i < memory.size(); ++i) std::ranges::copy(before[i], memory[i].begin());
  multiply(std::span<const gemm::Product<T>>(products));
  const auto same = [](T a, T b) { return a == b || (std::isnan(a) && std::isnan(b)); };
  for (std::size_t i = 0; i < memory.size(); ++i) {
    ASSERT_TRUE(std::ranges::equal(memory[i], expected[i], same))
        << "seed " << seed << ", product " << i / 3;
  }
}

/// Floats are small whole numbers, whose sums are exact, and for Min and Max some are NaN.
template <class T, class Op>
void expect_folds(std::span<const std::size_t> lengths, std::uint64_t seed, const Op& op,
                  const auto& reduce, const auto& scan) {
  Ragged<T> values(lengths);
  for (std::mt19937_64 random(seed); T& value : values.values()) {
    if constexpr (std::same_as<T, Affine>) {
      value = {std::uint32_t(random()) | 1, std::uint32_t(random())};
    } else if constexpr (std::integral<T>) {
      value = T(random());
    } else {
      value =
          !std::same_as<Op, segmented::Sum<T>> && random() % 9 == 0 ? NAN : T(random() % 99) - 49;
    }
  }
  std::vector<T> totals;
  std::vector<T> inclusive;
  std::vector<T> exclusive;
  for (std::size_t i = 0; i < values.size(); ++i) {
    T& total = totals.emplace_back(op.identity);
    for (const T& value : values[i]) {
      exclusive.push_back(total);
      inclusive.push_back(total = op(total, value));
    }
  }
  std::vector<T> got(totals.size());
  reduce(values.view(), std::span(got), op);
  EXPECT_TRUE(got == totals) << "seed " << seed;
  got.resize(inclusive.size());
  scan(values.view(), std::span(got), segmented::Scan::inclusive, op);
  EXPECT_TRUE(got == inclusive) << "seed " << seed;
  scan(values.view(), values.values(), segmented::Scan::exclusive, op);
  EXPECT_TRUE(std::ranges::equal(values.values(), exclusive)) << "seed " << seed;
}

void expect_selection(std::span<const std::size_t> lengths, std::uint64_t seed,
                      const auto& select) {
  const auto values = random_batch<std::uint32_t>(lengths, seed);
  const Ragged<std::uint32_t> kept = select(values.view());
  ASSERT_EQ(kept.size(), values.size());
  for (std::size_t i = 0; i < kept.size(); ++i) {
    std::vector<std::uint32_t> expected;
    std::ranges::copy_if(values[i], std::back_inserter(expected), IsOdd());
    ASSERT_TRUE(std::ranges::equal(kept[i], expected)) << "seed " << seed << ", segment " << i;
  }
}

}  // namespace weft::testing
