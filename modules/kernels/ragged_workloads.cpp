#include <weft/core/text.hpp>
#include <weft/kernels/ragged_workloads.hpp>

#include <algorithm>
#include <bit>
#include <cmath>

#include <weft/core/csv.hpp>

namespace weft::detail {

Lengths LengthDistributions::lengths(std::uint64_t seed) const {
  const std::size_t family = seed % kFamilies.size();
  const std::array scales{1.0, 1 / stretch, stretch * stretch, stretch};
  const double scale = scales[seed / kFamilies.size() % scales.size()];
  return {kFamilies[family], 1,
          static_cast<std::size_t>(scale * static_cast<double>(most[family]))};
}

std::vector<std::size_t> LengthDistributions::draw(std::size_t count, std::uint64_t seed) const {
  Lengths chosen = lengths(seed);
  // In a small batch the one huge item is smaller too, so that the batch stays quick to check.
  if (chosen.family == Family::giant)
    chosen.most = std::min(chosen.most, std::bit_ceil(16 * count));
  std::vector<std::size_t> drawn = chosen.draw(count, seed);
  if (is_coarse(seed)) std::ranges::transform(drawn, drawn.begin(), std::bit_floor<std::size_t>);
  return drawn;
}

std::vector<SampleSpec> LengthDistributions::suite() const {
  constexpr std::array kNames{"uniform", "power_law", "bimodal", "giant"};
  constexpr std::size_t kProbe = 1 << 13;
  std::vector<SampleSpec> orders;
  for (std::uint64_t seed = 0; seed < 4 * kFamilies.size(); ++seed) {
    double probed = 0;
    for (const std::size_t length : draw(kProbe, seed)) probed += std::pow(length + 4, dimensions);
    orders.push_back({fmt::format("{} 1..{}{}", kNames[seed % kNames.size()], lengths(seed).most,
                                  is_coarse(seed) ? " coarse" : ""),
                      static_cast<std::size_t>(std::max(kProbe * work / probed, 8.0)), seed});
  }
  return orders;
}

std::vector<std::vector<std::size_t>> LengthDistributions::read(const std::string& file) const {
  constexpr Parameter kLength{"a length", 0, 1 << 24};
  const double max_work = 256 * work;
  std::vector<std::vector<std::size_t>> lists(dimensions);
  try {
    double total = 0;
    for (auto& [line, cells] : csv::parse(contents_of(file))) {
      while (cells.back().empty()) cells.pop_back();
      if (cells.size() != lists.size()) {
        throw Error("line {} has {} numbers, but an item has {}", line, cells.size(), dimensions);
      }
      double product = 1;
      for (std::size_t i = 0; i < cells.size(); ++i) {
        const double length = kLength.parse(cells[i]);
        lists[i].push_back(static_cast<std::size_t>(length));
        product *= std::max(length, 1.0);
      }
      total += product;
      if (total > max_work) throw Error("its lengths add up to more than {}", max_work);
    }
    if (total == 0) throw Error("it holds no lengths");
  } catch (const Error& error) {
    throw Error("{}: {}", file, error.what());
  }
  return lists;
}

}  // namespace weft::detail
