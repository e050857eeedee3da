// Copies pairs to the GPU, and their alignments back, as many at a time as its memory allows.
#include <weft/kernels/smith_waterman/gpu/align.hpp>

#include <vector>

#include <weft/cuda/ragged.hpp>
#include <weft/kernels/smith_waterman/smith_waterman.hpp>

namespace weft::sw::gpu {
namespace {

bool is_same(Sequence a, Sequence b) { return a.data() == b.data() && a.size() == b.size(); }

Counters align_at_once(cuda::Stream& stream, std::span<const Pair> pairs,
                       std::span<Alignment> alignments, const Options& options,
                       const Schedule& schedule) {
  // Consecutive pairs with the same query or target share one copy of it.
  std::vector<Symbol> symbols;
  std::vector<std::size_t> starts;
  for (std::size_t i = 0; i < pairs.size(); ++i) {
    for (const auto side : {&Pair::query, &Pair::target}) {
      const bool shared = i > 0 && is_same(pairs[i].*side, pairs[i - 1].*side);
      starts.push_back(shared ? starts[starts.size() - 2] : symbols.size());
      if (!shared) symbols.insert(symbols.end(), (pairs[i].*side).begin(), (pairs[i].*side).end());
    }
  }
  const cuda::Array<Symbol> sent = stream.upload(std::span(symbols));
  std::vector<Pair> moved(pairs.begin(), pairs.end());
  for (auto start = starts.begin(); Pair& pair : moved) {
    pair.query = sent.view().subspan(*start++, pair.query.size());
    pair.target = sent.view().subspan(*start++, pair.target.size());
  }

  const DeviceAlignments findings =
      find(stream, stream.upload(std::span(moved)).view(), options, schedule);
  std::vector<CigarRun> runs(findings.runs_used);
  stream.download(findings.runs.data(), std::span(runs));
  for (auto alignment = alignments.begin();
       const DeviceAlignment& found : stream.download(findings.alignments)) {
    *alignment++ = found.with_cigar_from(runs);
  }
  return findings.counters;
}

}  // namespace

Counters align(cuda::Stream& stream, std::span<const Pair> pairs, std::span<Alignment> alignments,
               const Options& options, const Schedule& schedule) {
  schedule.check(SmithWaterman::variants());
  check_batch(options, pairs, alignments);
  return cuda::in_portions(
      stream, pairs.size(), [&](std::size_t pair) { return bytes_of(pairs[pair]); },
      [&](std::size_t first, std::size_t count) {
        return align_at_once(stream, pairs.subspan(first, count), alignments.subspan(first, count),
                             options, schedule);
      });
}

}  // namespace weft::sw::gpu
