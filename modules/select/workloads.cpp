#include <weft/select/workloads.hpp>

#include <algorithm>

namespace weft {

std::vector<std::size_t> Lengths::draw(std::size_t count, std::uint64_t seed) const {
  if (least > most) throw Error("lengths cannot run from {} down to {}", least, most);
  std::mt19937_64 random(seed);
  const auto up_to = [&](std::size_t bound) { return random() % (bound + 1); };
  const std::size_t near = std::min<std::size_t>((most - least) / 4, 15);
  const auto one = [&]() -> std::size_t {
    switch (family) {
      case Family::uniform: return least + up_to(most - least);
      case Family::power_law: {
        const double unit = static_cast<double>(random() >> 11) * 0x1p-53;
        const auto reach = static_cast<double>(most - least + 2);
        return std::min(least + static_cast<std::size_t>(1 / (1 - unit * (1 - 1 / reach))) - 1,
                        most);
      }
      case Family::bimodal:
        return up_to(9) == 0 ? most - up_to((most - least) / 4) : least + up_to(near);
      default: return least + up_to(near);
    }
  };
  std::vector<std::size_t> lengths(count);
  std::ranges::generate(lengths, one);
  if (family == Family::giant && count > 0) lengths[up_to(count - 1)] = most;
  return lengths;
}

}  // namespace weft
