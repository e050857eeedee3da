#include "align/job/search_time.hpp"

#include <algorithm>
#include <vector>

#include <weft/core/clock.hpp>
#include <weft/cpu/execute.hpp>
#include <weft/kernels/smith_waterman/scan.hpp>

#include "align/files/paths.hpp"

namespace gpualign::search {
namespace {

/// The best of a few timings on this thread.
double cells_in_a_second(const weft::sw::Scoring& scoring) {
  constexpr std::size_t kLength = 512;
  const weft::Ragged<weft::sw::Symbol> query(std::vector{kLength});
  const weft::Ragged<weft::sw::Symbol> targets(std::vector(256, kLength));
  std::vector<weft::sw::ScanScore> scores(targets.size());
  const weft::sw::Scan scan(
      {scoring, weft::sw::ScanKind::gapped, query.view(), targets.view(), scores});
  double fastest = 1;
  for (int repeat = 0; repeat < 4; ++repeat) {
    const double start = weft::now();
    weft::execute(scan, {.fused = true});
    fastest = std::min(fastest, weft::now() - start);
  }
  return static_cast<double>(kLength * targets.values().size()) / fastest;
}

}  // namespace

std::optional<QueryTotals> count_queries(const Job& job) {
  constexpr std::size_t kSampleBytes = std::size_t{16} << 20;
  if (!is_plain_file(job.reads)) return std::nullopt;
  ReadSource source(job.reads, std::nullopt, kInputBufferBytes, job.read_options);
  if (source.is_cram()) return std::nullopt;
  source.keep_to(job.shard);
  QueryTotals totals;
  for (ReadBatch batch; source.next(batch, 1 << 14, kInputBufferBytes);) {
    batch.parse();
    totals = {totals.bytes + batch.bytes(), totals.letters + batch.view().bases.size()};
    if (totals.bytes < kSampleBytes) continue;
    const auto in_all = [done = source.progress().value_or(1)](std::size_t so_far) {
      return static_cast<std::size_t>(static_cast<double>(so_far) / done);
    };
    return QueryTotals{in_all(totals.bytes), in_all(totals.letters)};
  }
  return totals;
}

double seconds_of_exact_search(const Search& search, std::size_t letters) {
  constexpr double kSlowestCellsInASecond = 1e9;
  // Six frames have two residues for each base, and two strands have two bases.
  const double cells = static_cast<double>(letters) * (search.request.has_dna_queries() ? 2 : 1) *
                       static_cast<double>(search.store.size().letters) /
                       static_cast<double>(search.budget.threads());
  const bool is_short = cells < 10 * kSlowestCellsInASecond;
  return cells / (is_short ? kSlowestCellsInASecond : cells_in_a_second(search.request.scoring));
}

}  // namespace gpualign::search
