#include <weft/kernels/fft/reference.hpp>

#include <algorithm>

namespace weft::fft {
namespace {

/// Transforms every `stride`-th value. `roots` are those of the whole length.
void transform(const Precise* values, std::size_t stride, std::span<const Precise> roots,
               std::span<Precise> spectrum, std::vector<Precise>& column) {
  const std::size_t length = spectrum.size();
  if (length == 1) {
    spectrum[0] = *values;
    return;
  }
  std::size_t radix = 2;
  while (length % radix != 0) ++radix;
  const std::size_t part = length / radix;
  for (std::size_t p = 0; p < radix; ++p) {
    transform(values + p * stride, stride * radix, roots, spectrum.subspan(p * part, part), column);
  }
  column.resize(radix);
  for (std::size_t k = 0; k < part; ++k) {
    for (std::size_t p = 0; p < radix; ++p) column[p] = spectrum[p * part + k];
    for (std::size_t frequency = k; frequency < length; frequency += part) {
      Precise sum = column[0];
      for (std::size_t p = 1; p < radix; ++p) {
        sum += column[p] * roots[p * frequency % length * stride];
      }
      spectrum[frequency] = sum;
    }
  }
}

}  // namespace

std::vector<Precise> precise_transform(std::span<const Precise> values) {
  if (values.empty()) return {};
  const Roots root(values.size());
  std::vector<Precise> roots(values.size());
  for (std::size_t i = 0; i < roots.size(); ++i) roots[i] = root(i);
  std::vector<Precise> spectrum(values.size());
  std::vector<Precise> column;
  transform(values.data(), 1, roots, spectrum, column);
  return spectrum;
}

}  // namespace weft::fft
