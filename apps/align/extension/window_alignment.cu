// Aligns reads to windows of the reference on a GPU, by Smith-Waterman. This is separate from the
// CPU's module since the two kernels differ in how they take sequences and return CIGARs.
#include "align/extension/window_alignment.hpp"

#include <vector>

#include <weft/cuda/algorithms.hpp>
#include <weft/kernels/smith_waterman/gpu/align.hpp>

#include "align/batch/gpu_module.hpp"

namespace gpualign::gpu {
namespace {

namespace sw = weft::sw;

/// The bytes of a PackedBases, and the runs of its bases that were ambiguous letters.
struct Text {
  const std::uint8_t* bytes;
  std::span<const AmbiguousRun> ambiguous;

  /// A warp unpacks the span together. This does one lane's part: every 32nd base.
  WEFT_DEVICE void unpack(Interval span, sw::Symbol* symbols, std::size_t lane) const {
    auto run = ambiguous.begin() +
               weft::first_where(std::size_t{0}, ambiguous.size(),
                                 [&](std::size_t i) { return ambiguous[i].span.end > span.begin; });
    for (Position at = span.begin + Position(lane); at < span.end; at += cuda::kWarpLanes) {
      while (run != ambiguous.end() && run->span.end <= at) ++run;
      const Position place = at + PackedBases::kMargin;
      const bool known = run == ambiguous.end() || at < run->span.begin;
      symbols[at - span.begin] = static_cast<sw::Symbol>(
          known ? bytes[place / 4] >> place % 4 * 2 & 3 : +sw::Scoring::kAmbiguousBase);
    }
  }
};

/// Returns the ambiguous letters of both strands of the reads, ordered by position.
std::vector<AmbiguousRun> ambiguous_in_reads(const Context& context) {
  std::vector<AmbiguousRun> runs;
  for (Position at = 0; const Read& read : context.reads()) {
    if (has_ambiguous(read.bases)) {
      for (Position place = at; const char letter : read.bases) {
        if (is_ambiguous(letter)) runs.push_back({{place, place + 1}, letter});
        ++place;
      }
    }
    at += std::ssize(read.bases);
  }
  const Position end = context.bases().size();
  for (std::size_t i = runs.size(); i-- > 0;) {
    runs.push_back({{end - runs[i].span.end, end - runs[i].span.begin}, runs[i].letter});
  }
  return runs;
}

Array<sw::Symbol> unpack_reads(Stream& stream, const Context& context, const Batch& batch) {
  constexpr Position kStretch = 1024;  // the bases that one warp unpacks
  const std::vector<AmbiguousRun> runs = ambiguous_in_reads(context);
  const Array<AmbiguousRun> ambiguous = stream.upload(std::span(runs));
  const Text text{batch.bases.data(), ambiguous.view()};
  const Position size = batch.layout.bases;
  Array<sw::Symbol> symbols = stream.allocate<sw::Symbol>(size);
  cuda::for_each(stream, (size + kStretch - 1) / kStretch * cuda::kWarpLanes,
                 [=, out = symbols.data()] __device__(std::size_t i) {
                   const Position begin = Position(i / cuda::kWarpLanes) * kStretch;
                   text.unpack({begin, std::min(begin + kStretch, size)}, out + begin,
                               i % cuda::kWarpLanes);
                 });
  return symbols;
}

struct WindowAligner : Module<Window, Channel<Placement>> {
  WindowAligner(const std::any& context, const weft::Schedule& schedule, std::any& stream,
                Task task)
      : Module(context, schedule, stream),
        rule(context_.options, task),
        question(rule.question(context_.options)),
        reference{resident(context_.reference().bases().bytes()).data(),
                  resident(context_.reference().ambiguous())},
        unpacked(resident(std::span<const sw::Symbol>(context_.database.symbols))) {}

  const WindowRule rule;
  const sw::Options question;
  const Text reference;
  /// The whole reference, if the database holds it unpacked, or else empty.
  const std::span<const sw::Symbol> unpacked;

  void fire(Array<Window> windows) override { emit(place(windows.view(), align(windows.view()))); }

  sw::gpu::DeviceAlignments align(std::span<const Window> windows) {
    Batch& reads = batch();
    if (reads.symbols.empty()) reads.symbols = unpack_reads(stream(), context_, reads);
    Array<std::uint64_t> starts;
    Array<sw::Symbol> targets;
    if (unpacked.empty()) {
      starts = cuda::starts_of(stream(), windows.size(),
                               [=] __device__(std::size_t i) { return windows[i].span.length(); });
      targets = stream().allocate<sw::Symbol>(total_of(stream(), starts));
      cuda::for_each(stream(), windows.size() * cuda::kWarpLanes,
                     [=, text = reference, start = starts.data(),
                      out = targets.data()] __device__(std::size_t i) {
                       const std::size_t window = i / cuda::kWarpLanes;
                       text.unpack(windows[window].span, out + start[window], i % cuda::kWarpLanes);
                     });
    }
    const sw::Sequence query = reads.symbols.view();
    const sw::Sequence target = unpacked.empty() ? targets.view() : unpacked;
    const Array<sw::Pair> pairs = cuda::tabulate<sw::Pair>(
        stream(), windows.size(),
        [=, rule = rule, layout = reads.layout, start = starts.data()] __device__(std::size_t i) {
          const Window& window = windows[i];
          return sw::Pair{
              query.subspan(layout.start(window.parent, window.reverse),
                            layout.length(window.parent)),
              target.subspan(start != nullptr ? start[i] : window.span.begin, window.span.length()),
              rule.diagonal_in(window)};
        });
    sw::gpu::DeviceAlignments findings = sw::gpu::find(stream(), pairs.view(), question, schedule_);
    count(findings.counters);
    return findings;
  }

  /// The CIGARs go to the host at once, since nothing on the GPU reads them.
  Array<Placement> place(std::span<const Window> windows,
                         const sw::gpu::DeviceAlignments& findings) {
    const auto runs_before = static_cast<std::uint32_t>(context_.cigars.size());
    context_.cigars.resize(runs_before + findings.runs_used);
    stream().download(findings.runs.data(), std::span(context_.cigars).subspan(runs_before));
    const sw::gpu::DeviceAlignment* const found = findings.alignments.data();
    return cuda::expand<Placement>(stream(), windows.size(),
                                   [=, rule = rule, layout = batch().layout] __device__(
                                       std::size_t i, cuda::Emit<Placement>& keep) {
                                     Placement placement = rule.place(windows[i], found[i], layout);
                                     if (found[i].runs > 1) {
                                       placement.first_run = runs_before + found[i].first_run;
                                       placement.runs = found[i].runs;
                                     }
                                     if (rule.is_worth_emitting(placement)) keep(placement);
                                   });
  }
};

template <Task kTask>
struct AlignerFor final : WindowAligner {
  AlignerFor(const std::any& context, const weft::Schedule& schedule, std::any& stream)
      : WindowAligner(context, schedule, stream, kTask) {}
};

}  // namespace

void add_window_forms(weft::Registry& registry) {
  add_form<AlignerFor<Task::banded>>(registry, "banded_alignment");
  add_form<AlignerFor<Task::unbanded>>(registry, "unbanded_alignment");
  add_form<AlignerFor<Task::unbanded>>(registry, "mate_alignment");
  add_form<AlignerFor<Task::score>>(registry, "score_window");
  add_form<AlignerFor<Task::unbanded>>(registry, "align_window");
}

}  // namespace gpualign::gpu
