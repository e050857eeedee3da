#include "align/search/query_search.hpp"

#include <algorithm>
#include <memory>
#include <utility>

namespace gpualign::search {
namespace {

weft::RunnerSetup on_cpu(weft::RunnerSetup setup, std::size_t batch_size) {
  setup.devices.device = weft::Device::cpu;
  setup.cpu_batch = batch_size;
  return setup;
}

}  // namespace

std::span<const Hit> QueryHits::of(std::size_t query) const {
  return std::ranges::equal_range(hits, query, {}, &Hit::parent);
}

std::vector<HitText> QueryHits::texts_of(std::size_t query, const Scope& scope) const {
  const Read& read = reads.all[query];
  std::vector<HitText> texts;
  for (std::span<const Hit> rest = of(query); !rest.empty();) {
    const std::span<const Hit> on_target = take_run(rest, &Hit::target);
    const std::size_t covered = letters_covered_by(on_target, queries[query].size());
    for (const Hit& hit : on_target) {
      HitText& text =
          texts.emplace_back(hit, read.name, read.bases, scope.targets, scope.request.scoring);
      text.covered = covered;
      text.bits = scope.criteria.bits(hit);
      text.expected = scope.criteria.expected(queries[query], hit);
    }
  }
  return texts;
}

QueryHits QuerySearch::run(const Fragments& fragments) {
  queries_.clear();
  numbered_.clear();
  for (const Read& read : fragments.reads.all)
    queries_.push_back(criteria_.query_of(read.name, read.bases));
  for (std::uint32_t i = 0; i < queries_.size(); ++i) numbered_.push_back({i, &queries_[i]});
  return {fragments.reads, queries_, graph_.run(numbered_)};
}

SearchRunner::SearchRunner(weft::RunnerSetup setup, Scope& scope, const weft::Registry& kernels,
                           std::size_t batch_size)
    : Runner(on_cpu(std::move(setup), batch_size),
             [&scope, &kernels](const weft::Design& design, const std::any& /*stream*/) {
               return std::make_unique<QuerySearch>(scope, design, kernels);
             }) {
  constexpr std::size_t kBatchCells = 2'000'000'000;
  constexpr std::size_t kMaxBatchBytes = 1 << 22;
  batch_bytes_ = std::min(kBatchCells / scope.targets.total_length, kMaxBatchBytes);
}

}  // namespace gpualign::search
