// Sixteen bytes at a time is as fast as memory here, so this file is not compiled for each SIMD
// target.
#include "align/output/other_strand.hpp"

#include <hwy/highway.h>

#include <cstdint>

namespace gpualign {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr std::size_t kBlock = 16;
constexpr hn::FixedTag<std::uint8_t, kBlock> kBytes;

/// The complement of each ASCII character from '@' to '_'.
constexpr std::string_view kComplements = "@TVGHEFCDIJMLKNOPQYSAUBWXRZ[\\]^_";

auto load(const char* text) {
  return hn::LoadU(kBytes, reinterpret_cast<const std::uint8_t*>(text));
}

template <class OfBlock, class OfLetter>
void reverse(std::string_view text, char* out, OfBlock of_block, OfLetter of_letter) {
  const auto backwards = hn::Sub(hn::Set(kBytes, kBlock - 1), hn::Iota(kBytes, 0));
  std::size_t left = text.size();
  for (; left >= kBlock; left -= kBlock, out += kBlock) {
    const auto block = hn::TableLookupBytes(load(&text[left - kBlock]), backwards);
    hn::StoreU(of_block(block), kBytes, reinterpret_cast<std::uint8_t*>(out));
  }
  while (left > 0) *out++ = of_letter(text[--left]);
}

}  // namespace

void reverse_letters(std::string_view text, char* out) {
  const auto same = [](auto letters) { return letters; };
  reverse(text, out, same, same);
}

void reverse_complement_letters(std::string_view bases, char* out) {
  const auto of_block = [](auto letters) {
    const auto index = hn::And(letters, hn::Set(kBytes, kBlock - 1));
    return hn::IfThenElse(hn::TestBit(letters, hn::Set(kBytes, kBlock)),
                          hn::TableLookupBytes(load(kComplements.begin() + kBlock), index),
                          hn::TableLookupBytes(load(kComplements.begin()), index));
  };
  reverse(bases, out, of_block, [](char letter) { return kComplements[letter - '@']; });
}

}  // namespace gpualign
