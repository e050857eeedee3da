// The sum of each segment. The compiler vectorises the plain loop for integers, but not for floats.
#include <numeric>

#include <weft/kernels/segmented/segmented.hpp>

#include "bench/kernels/contest.hpp"
#include "bench/ragged_cases.hpp"

namespace weft::bench {
namespace {

template <class T>
struct Batch {
  Ragged<T> values = random_batch<T>(kReduceCase.draw(), 1);
  std::vector<T> totals = std::vector<T>(values.size());

  bool is_right() const {
    using Wide = std::conditional_t<std::integral<T>, T, double>;
    for (std::size_t i = 0; i < values.size(); ++i) {
      const Wide total = std::accumulate(values[i].begin(), values[i].end(), Wide{});
      if (!(std::abs(double(total) - totals[i]) <= 1e-6 * double(values[i].size()))) return false;
    }
    return true;
  }
};

template <class T>
struct Ours : Batch<T> {
  Counters run() { return segmented::reduce(this->values.view(), this->totals); }
};

template <class T>
struct PlainLoop : Batch<T> {
  Counters run() {
    for (std::size_t i = 0; i < this->totals.size(); ++i) {
      const std::span<const T> segment = this->values[i];
      this->totals[i] = std::accumulate(segment.begin(), segment.end(), T{});
    }
    return {};
  }
};

template <class T>
bool enter_all(const std::string& contest) {
  const std::vector<std::size_t> lengths = kReduceCase.draw();
  const auto work = static_cast<double>(std::reduce(lengths.begin(), lengths.end()));
  enter_lazily<Ours<T>>({contest, "weft", "Gvalues/s", work});
  enter_lazily<PlainLoop<T>>({contest, "peer plain loop", "Gvalues/s", work});
  return true;
}

[[maybe_unused]] const bool kEntered =
    enter_all<float>(kReduceCase.name) && enter_all<std::uint32_t>(kReduceCase.name + " u32");

}  // namespace
}  // namespace weft::bench
