// A sparse matrix times a vector, on a power-law graph. An item is a row: its size is known
// beforehand, but the largest holds as many entries as thousands of the others.
#ifndef SPMV_HPP
#define SPMV_HPP

#include <cmath>
#include <random>

#include <weft/custom.hpp>

namespace spmv {

struct Entry {
  std::int32_t column;
  float weight;
};
using Row = std::span<const Entry>;

// Multiplies one row by the vector, which is the context that all rows share. WriteOnce<2, 12>
// estimates that a step takes 2 operations and reads 12 bytes.
struct Multiply : weft::Items<Row, float, std::vector<float>>, weft::WriteOnce<2, 12> {
  static float reference(Row row, const std::vector<float>& x) {
    double sum = 0;
    for (const Entry entry : row) sum += entry.weight * x[entry.column];
    return static_cast<float>(sum);
  }

  // `combine` lets a very long row be split among lanes and threads. That reorders its sum, so
  // `agree` allows a tolerance, which holds for the generated rows of up to 100,000 positive terms.
  static float combine(float left, float right) { return left + right; }
  static bool agree(float got, float expected) {
    return std::abs(got - expected) <= 1e-4F * expected;
  }

  // The row of rank r has about size / r^0.8 entries, and the ranks are shuffled.
  static Workload generate(std::size_t size, std::uint64_t seed) {
    std::mt19937_64 random(seed);
    std::uniform_real_distribution<float> unit;
    std::vector<double> ranks(size);
    std::iota(ranks.begin(), ranks.end(), 1);
    std::ranges::shuffle(ranks, random);
    Workload graph;
    for (const double rank : ranks) {
      for (Entry& entry : graph.items.add(std::size_t(double(size) / std::pow(rank, 0.8)))) {
        entry = {std::int32_t(random() % size), unit(random)};
      }
      graph.context.push_back(unit(random));
    }
    return graph;
  }

  void run(weft::ItemList, const weft::Schedule&, weft::Counters&) const;
};

inline void add_kernels(weft::Registry& registry) {
  registry.add("row_times_vector", weft::kernel_entry<Multiply>());
}

}  // namespace spmv
#endif

#ifdef WEFT_LANES
WEFT_KERNEL_BEGIN(spmv)
struct MultiplyLanes : Multiply {
  struct State {
    U32 next, end;
    F32 sum;
    WEFT_INLINE auto fields() { return std::tie(next, end, sum); }
  };

  WEFT_INLINE State start(U32 item) const {
    return {per_lane(item, [&](auto i) { return inputs[i].begin; }),
            per_lane(item, [&](auto i) { return inputs[i].end; }), 0.0F};
  }

  WEFT_INLINE Mask32 step(State& row, Mask32 live) const {
    const Mask32 more = live & (row.next < row.end);  // an empty row takes a step too
    const F32 x = gather(context.data(), gather(values, &Entry::column, row.next, more), more);
    row.sum = select(more, row.sum + gather(values, &Entry::weight, row.next, more) * x, row.sum);
    row.next = row.next + 1;
    return row.next >= row.end;
  }

  WEFT_INLINE void finish(const State& row, U32 item, Mask32 live) const {
    for_each(live, [&](auto i, float sum) { outputs[i] = sum; }, item, row.sum);
  }
};
WEFT_KERNEL_END
#endif
