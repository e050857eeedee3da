// The property that the CPU and the GPU are both held to: each lane operation gives what scalar
// code gives, on the edges of every type and on seeded random values.
#pragma once

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <random>
#include <vector>

#include "lanes/lane_operations.hpp"

namespace lane_operations {

template <class Word>
inline constexpr int kWidth = std::numeric_limits<Word>::digits;

/// One place at a time, so that no count is too large.
template <class T>
T shifted(T value, std::uint64_t count, bool left) {
  for (count = std::min<std::uint64_t>(count, 64); count > 0; --count) {
    value = left ? value << 1 : value >> 1;
  }
  return value;
}

template <class Integer>
Integer saturated(double value) {
  using Limits = std::numeric_limits<Integer>;
  if (std::isnan(value)) return 0;
  if (std::abs(value) < std::ldexp(1.0, Limits::digits)) return static_cast<Integer>(value);
  return value < 0 ? Limits::min() : Limits::max();
}

template <class T, class Word>
std::array<Word, kOperations> scalar_results(Operands<Word> bits, int shift) {
  std::array<Word, kOperations> results{};
  const auto put = [&](Operation operation, auto result) {
    results[operation] = bits_of<Word>(result);
  };
  const auto a = std::bit_cast<T>(bits.a);
  const auto b = std::bit_cast<T>(bits.b);
  using Wrapping = std::conditional_t<std::integral<T>, Word, T>;
  put(kSum, Wrapping(a) + Wrapping(b));
  put(kDifference, Wrapping(a) - Wrapping(b));
  put(kProduct, Wrapping(a) * Wrapping(b));
  put(kNegation, -Wrapping(a));
  put(kAnd, std::bit_cast<T>(bits.a & bits.b));
  put(kOr, std::bit_cast<T>(bits.a | bits.b));
  put(kXor, std::bit_cast<T>(bits.a ^ bits.b));
  results[kLess] = a < b;
  results[kLessOrEqual] = a <= b;
  results[kGreater] = a > b;
  results[kGreaterOrEqual] = a >= b;
  results[kEqual] = a == b;
  results[kUnequal] = a != b;
  results[kMaskLogic] = (a < b && !(a < 1)) || b == 0;
  put(kMin, std::min(a, b));
  put(kMax, std::max(a, b));
  if constexpr (std::floating_point<T>) {
    put(kAbs, std::abs(a));
    put(kQuotient, a / b);
    put(kSqrt, std::sqrt(a));
    put(kFloor, std::floor(a));
    put(kConvert, saturated<std::make_signed_t<Word>>(a));
  } else {
    put(kAbs, a > 0 ? bits.a : -bits.a);
    put(kLeftShift, shifted(a, bits.b, true));
    put(kRightShift, shifted(a, bits.b, false));
    put(kUniformLeftShift, shifted(a, shift, true));
    put(kUniformRightShift, shifted(a, shift, false));
    results[kHighestBit] = kWidth<Word> - 1 - std::countl_zero(bits.a);
    put(kConvert, static_cast<FloatOf<Word>>(a));
  }
  if constexpr (std::same_as<T, std::int64_t>) put(kShortProduct, bits.a * bits.b);
  return results;
}

/// Adds the word and its neighbours, and their negations as integers and as floats.
template <class Word>
void add_near(Word centre, std::vector<Word>& words) {
  for (const Word word : {centre - 1, centre, centre + 1}) {
    words.insert(words.end(), {word, -word, word ^ Word{1} << (kWidth<Word> - 1)});
  }
}

/// Every pair of the types' limits, and then each power of two and each shift count beside values
/// drawn from those or at random.
template <class Word>
std::vector<Operands<Word>> edge_operands(std::uint64_t seed) {
  using Float = FloatOf<Word>;
  using Limits = std::numeric_limits<Float>;
  std::vector<Word> edges;
  for (const Float value : {Float{0}, Float{1}, Limits::min(), Limits::infinity()}) {
    add_near(std::bit_cast<Word>(value), edges);
  }
  std::vector<Operands<Word>> pairs;
  for (const Word a : edges) {
    for (const Word b : edges) pairs.push_back({a, b});
  }
  for (int place = 0; place <= kWidth<Word>; ++place) {
    add_near(shifted(Word{1}, place, true), edges);
    add_near(std::bit_cast<Word>(std::ldexp(Float{1}, place)), edges);
    add_near(std::bit_cast<Word>(std::ldexp(Float{1}, place) + Float{0.5}), edges);
    edges.push_back(static_cast<Word>(place));
  }
  std::mt19937_64 random(seed);
  for (const Word edge : edges) {
    const auto any = static_cast<Word>(random());
    pairs.push_back({edge, edges[random() % edges.size()]});
    pairs.push_back({any, edge});
    pairs.push_back({any >> random() % kWidth<Word>, static_cast<Word>(random())});
  }
  return pairs;
}

/// `run(kernel)` computes the kernel's outputs.
template <class Kernel>
void expect_scalar_results(const auto& run) {
  using Word = decltype(Kernel::Input::a);
  for (const int shift : {0, 1, 31, 32, 63, 64, 256, -1}) {
    std::vector<Operands<Word>> inputs = edge_operands<Word>(shift);
    if (shift != 0) inputs.resize(200);  // only the uniform shifts depend on it
    std::vector<Results<Word>> outputs(inputs.size());
    Kernel kernel;
    kernel.inputs = inputs;
    kernel.outputs = outputs;
    kernel.context = shift;
    run(kernel);
    for (std::size_t i = 0; i < inputs.size(); ++i) {
      const Results<Word> expected{scalar_results<Word>(inputs[i], shift),
                                   scalar_results<std::make_signed_t<Word>>(inputs[i], shift),
                                   scalar_results<FloatOf<Word>>(inputs[i], shift)};
      for (std::size_t row = 0; row < expected.size(); ++row) {
        const auto [wanted, got] = std::ranges::mismatch(expected[row], outputs[i][row]);
        if (wanted == expected[row].end()) continue;
        FAIL() << fmt::format("Operation {} on {}{} {:#x} and {:#x}, shift {}: {:#x}, not {:#x}",
                              wanted - expected[row].begin(), "UIF"[row], kWidth<Word>, inputs[i].a,
                              inputs[i].b, shift, *got, *wanted);
      }
    }
  }
}

}  // namespace lane_operations
