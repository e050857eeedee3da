// From seeds to the distinct diagonals of their hits.
#include <weft/pipeline/gpu_executor.hpp>

#include "align/batch/gpu_module.hpp"
#include "align/seeding/hit_enumeration.hpp"
#include "align/seeding/lookup_stage.hpp"

#include "align/index/hash.hpp"

namespace gpualign::gpu {
namespace {

/// The candidates of one read. Its table has two slots for each that there is room for: 0, or one
/// more than a candidate's place.
struct DistinctCandidates {
  static_assert(kMostCandidates <= UINT16_MAX);

  Candidate* list;
  std::span<std::uint16_t> table;
  std::uint32_t* size;

  constexpr bool operator()(const Candidate& candidate) const {
    const std::uint64_t key = key_of(candidate);
    std::size_t slot = (key * kGolden >> 32) * table.size() >> 32;
    for (; table[slot] != 0; slot = slot + 1 == table.size() ? 0 : slot + 1) {
      if (key_of(list[table[slot] - 1]) == key) return false;
    }
    list[*size] = candidate;
    table[slot] = static_cast<std::uint16_t>(++*size);
    return true;
  }
};

/// A thread for each read.
struct EnumerateHits final : Module<SeedHits, Channel<Candidate>> {
  using Module::Module;

  const SeedTable index = resident_index(context_, stream().gpu());

  bool restores_order() const override { return true; }

  void fire(Array<SeedHits> seeds) override {
    const auto parent = [] __device__(const SeedHits& seed) { return seed.parent; };
    if (!input_in_order()) seeds = cuda::sorted_by(stream(), seeds, parent);
    const Array<Evidence> evidence = stream().upload(std::span(context_.evidence));
    Array<Candidate> candidates =
        candidates_of(seeds.data(), cuda::runs_of(stream(), seeds, parent).view(), evidence.data());
    stream().download(evidence.data(), std::span(context_.evidence));
    emit(std::move(candidates));
  }

  Array<Candidate> candidates_of(SeedHits* seeds, std::span<const std::uint64_t> runs,
                                 Evidence* evidence) {
    const std::size_t reads = runs.size() - 1;
    const ReadLayout layout = batch().layout;
    const Array<std::uint64_t> rooms =
        cuda::starts_of(stream(), reads, [=] __device__(std::size_t i) {
          std::uint64_t hits = 0;
          for (std::uint64_t seed = runs[i]; seed < runs[i + 1]; ++seed)
            hits += seeds[seed].hits.count;
          const ReadIndex read = seeds[runs[i]].parent;
          const HitBudget budget = HitBudget::of(evidence[read].round, layout.length(read));
          return std::min<std::uint64_t>(hits, budget.most_candidates());
        });
    const Array<Candidate> lists = stream().allocate<Candidate>(total_of(stream(), rooms));
    const Array<std::uint16_t> tables = stream().zeros<std::uint16_t>(2 * lists.size());
    const Array<std::uint32_t> sizes = stream().zeros<std::uint32_t>(reads);

    const std::uint64_t* const room = rooms.data();
    Candidate* const list = lists.data();
    std::uint16_t* const table = tables.data();
    std::uint32_t* const size = sizes.data();
    cuda::for_each(stream(), reads, [=, index = index] __device__(std::size_t i) {
      const ReadIndex read = seeds[runs[i]].parent;
      const DistinctCandidates distinct{
          list + room[i], {table + 2 * room[i], table + 2 * room[i + 1]}, size + i};
      HitEnumerator(index, layout.length(read), evidence[read], distinct)
          .enumerate({seeds + runs[i], seeds + runs[i + 1]});
    });
    return cuda::expand<Candidate>(stream(), reads,
                                   [=] __device__(std::size_t i, cuda::Emit<Candidate>& keep) {
                                     for (std::uint32_t at = 0; at < size[i]; ++at)
                                       keep(list[room[i] + at]);
                                   });
  }
};

}  // namespace

void add_seed_forms(weft::Registry& registry) {
  cuda::add_gpu_stage<LookUpSeeds>(registry);
  add_form<EnumerateHits>(registry, "enumerate_hits");
}

}  // namespace gpualign::gpu
