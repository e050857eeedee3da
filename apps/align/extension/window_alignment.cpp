// Aligns reads to windows of the reference on the CPU, by Smith-Waterman.
#include "align/extension/window_alignment.hpp"

#include <vector>

#include <weft/core/ragged.hpp>
#include <weft/cpu/execute.hpp>
#include <weft/kernels/smith_waterman/smith_waterman.hpp>
#include <weft/pipeline/stage.hpp>

#include "align/batch/checked.hpp"
#include "align/extension/modules.hpp"

namespace gpualign {
namespace {

namespace sw = weft::sw;

/// Emits the alignments that reach the minimum clip-adjusted score.
class WindowAligner : public weft::Stage<Window, weft::Channel<Placement>> {
 public:
  static std::vector<weft::Variant> variants() { return sw::SmithWaterman::variants(); }

 protected:
  WindowAligner(Context& context, Strategies schedule, Task task)
      : context_(context),
        schedule_(std::move(schedule)),
        rule_(context.options, task),
        options_(rule_.question(context.options)) {}

 private:
  void fire(std::span<Window> windows) override {
    unpack(windows);
    // Alignments are never destroyed, so their CIGARs keep their memory.
    if (alignments_.size() < pairs_.size()) alignments_.resize(pairs_.size());
    const std::span alignments = std::span(alignments_).first(pairs_.size());
    count(compute(sw::SmithWaterman(options_, pairs_, alignments, workspace_), schedule_));
    for (std::size_t i = 0; i < windows.size(); ++i) report(windows[i], alignments[i]);
  }

  void unpack(std::span<const Window> windows) {
    const std::span<const sw::Symbol> unpacked = context_.database.symbols;
    const auto is_new_query = [&](std::size_t i) {
      return i == 0 || windows[i].parent != windows[i - 1].parent ||
             windows[i].reverse != windows[i - 1].reverse;
    };
    queries_.clear();
    targets_.clear();
    for (std::size_t i = 0; i < windows.size(); ++i) {
      const auto& [read, contig, span, diagonal, reverse] = windows[i];
      if (is_new_query(i)) context_.symbols(read, reverse, queries_.add(context_.length(read)));
      if (unpacked.empty()) context_.reference().symbols(span.begin, targets_.add(span.length()));
    }
    pairs_.clear();
    for (std::size_t i = 0, queries = 0; i < windows.size(); ++i) {
      const auto& [read, contig, span, diagonal, reverse] = windows[i];
      queries += is_new_query(i) ? 1 : 0;
      pairs_.push_back(
          {queries_[queries - 1],
           unpacked.empty() ? targets_[i] : unpacked.subspan(span.begin, span.length()),
           rule_.diagonal_in(windows[i])});
    }
  }

  void report(const Window& window, const sw::Alignment& alignment) {
    Placement placement = rule_.place(window, alignment, context_.layout());
    if (!rule_.is_worth_emitting(placement)) return;
    if (alignment.cigar.size() > 1) {
      placement.first_run = static_cast<std::uint32_t>(context_.cigars.size());
      placement.runs = static_cast<std::uint32_t>(alignment.cigar.size());
      context_.cigars.insert(context_.cigars.end(), alignment.cigar.begin(), alignment.cigar.end());
    }
    emit(placement);
  }

  Context& context_;
  const Strategies schedule_;
  const WindowRule rule_;
  const sw::Options options_;
  sw::Workspace workspace_;
  weft::Ragged<sw::Symbol> queries_;
  weft::Ragged<sw::Symbol> targets_;
  std::vector<sw::Pair> pairs_;
  std::vector<sw::Alignment> alignments_;
};

template <Task kTask>
weft::KernelEntry entry_for() {
  struct Module final : WindowAligner {
    Module(Context& context, const Strategies& schedule)
        : WindowAligner(context, schedule, kTask) {}
  };
  return checked_entry<Module, Placement>();
}

}  // namespace

void add_gapped_alignment(weft::Registry& registry) {
  registry.add("banded_alignment", entry_for<Task::banded>())
      .add("unbanded_alignment", entry_for<Task::unbanded>())
      .add("mate_alignment", entry_for<Task::unbanded>());
}

void add_window_scans(weft::Registry& registry) {
  registry.add("score_window", entry_for<Task::score>())
      .add("align_window", entry_for<Task::unbanded>());
}

}  // namespace gpualign
