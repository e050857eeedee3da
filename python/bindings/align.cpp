// Smith-Waterman on pairs of strings.
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <iterator>
#include <span>
#include <string>
#include <vector>

#include <weft/cpu/parallel.hpp>
#include <weft/kernels/smith_waterman/gpu/align.hpp>
#include <weft/kernels/smith_waterman/smith_waterman.hpp>

#include "python/bindings/arguments.hpp"
#include "python/bindings/columns.hpp"
#include "python/bindings/executor.hpp"
#include "python/bindings/interruption.hpp"

namespace weft::python {
namespace {

/// A copy of a list of strings.
class Texts {
 public:
  Texts(const nb::list& texts, const char* name) : name_(name) {
    offsets_.reserve(texts.size() + 1);
    for (std::size_t i = 0; i < texts.size(); ++i)
      offsets_.push_back(offsets_.back() + ascii_at(texts, i, name).size());
    letters_.reserve(offsets_.back());
    for (std::size_t i = 0; i < texts.size(); ++i) letters_ += text_at(texts, i, name);
  }

  std::size_t size() const { return offsets_.size() - 1; }
  std::size_t length(std::size_t i) const { return offsets_[i + 1] - offsets_[i]; }

  /// Encodes the strings from `first` on, as many as there are pairs, and points one side of each
  /// pair into the returned symbols.
  std::vector<sw::Symbol> encode(std::size_t first, const sw::Scoring& scoring,
                                 std::span<sw::Pair> pairs, sw::Sequence sw::Pair::* side) const {
    std::vector<sw::Symbol> symbols = encode_together(first, pairs.size(), scoring);
    for (std::size_t i = first; sw::Pair& pair : pairs) {
      pair.*side = std::span(symbols).subspan(offsets_[i] - offsets_[first], length(i));
      ++i;
    }
    return symbols;
  }

 private:
  std::vector<sw::Symbol> encode_together(std::size_t first, std::size_t count,
                                          const sw::Scoring& scoring) const try {
    const std::size_t size = offsets_[first + count] - offsets_[first];
    return scoring.encode(std::string_view(letters_).substr(offsets_[first], size));
  } catch (const Error& error) {
    // One at a time, the first faulty string throws with its own index.
    for (std::size_t i = 0; count > 1 && i < count; ++i) encode_together(first + i, 1, scoring);
    throw Error("{}[{}]: {}", name_, first, error.what());
  }

  const char* name_;
  std::string letters_;
  std::vector<std::size_t> offsets_{0};
};

/// The pairs of one call. They are aligned in slices, between which the call can be stopped.
struct AlignmentJob {
  Executor executor;
  Texts queries;
  Texts targets;
  sw::Options options;

  std::vector<sw::Alignment> operator()(const std::stop_token& stop) const {
    sw::check_batch(options, {}, {});
    std::vector<sw::Alignment> all;
    all.reserve(queries.size());
    while (all.size() < queries.size() && !stop.stop_requested())
      std::ranges::move(align_slice(all.size(), slice_from(all.size())), std::back_inserter(all));
    return all;
  }

  /// Returns the number of pairs in a slice: at most about a second's work, if that fills the
  /// lanes.
  std::size_t slice_from(std::size_t first) const {
    const std::size_t workers = executor.gpu() ? 64 : executor.threads();
    const std::size_t max_pairs = std::min(workers << 12, queries.size() - first);
    std::size_t pairs = 0;
    for (std::size_t cells = 0; pairs < max_pairs; ++pairs) {
      if (cells >= workers << 33 && pairs >= workers * 64) break;
      cells += queries.length(first + pairs) * targets.length(first + pairs);
    }
    return pairs;
  }

  std::vector<sw::Alignment> align_slice(std::size_t first, std::size_t count) const {
    constexpr std::size_t kBlock = 128;  // pairs that are encoded together
    std::vector<sw::Pair> pairs(count);
    std::vector<std::array<std::vector<sw::Symbol>, 2>> symbols((count + kBlock - 1) / kBlock);
    executor.run([&] {
      for_each_task(symbols.size(), [&](std::size_t block) {
        const std::size_t at = block * kBlock;
        const std::span own = std::span(pairs).subspan(at, std::min(kBlock, count - at));
        symbols[block] = {queries.encode(first + at, options.scoring, own, &sw::Pair::query),
                          targets.encode(first + at, options.scoring, own, &sw::Pair::target)};
      });
    });
    std::vector<sw::Alignment> alignments;
    executor.run([&] { alignments = sw::align(pairs, options); },
                 [&](auto& stream) {
                   alignments.resize(count);
                   sw::gpu::align(stream, pairs, alignments, options);
                 });
    return alignments;
  }
};

/// `matrix` is a name, or the text of a matrix, which has several lines.
sw::Scoring scoring_of(const nb::dict& given) {
  const auto number = [&](const char* name) { return nb::cast<int>(given[name]); };
  const sw::GapCosts gaps{number("gap_open"), number("gap_extend")};
  if (given["matrix"].is_none()) return sw::Scoring::dna(number("match"), number("mismatch"), gaps);
  const auto matrix = nb::cast<std::string>(given["matrix"]);
  return matrix.find('\n') == std::string::npos ? sw::Scoring::protein(matrix, gaps)
                                                : sw::Scoring::from_matrix(matrix, gaps);
}

sw::Options alignment_options_of(const nb::dict& given) {
  sw::Options options{.scoring = scoring_of(given),
                      .mode = static_cast<sw::Mode>(nb::cast<int>(given["mode"])),
                      .output = static_cast<sw::Output>(nb::cast<int>(given["output"]))};
  read_option(given, "band", options.band);
  read_option(given, "drop_off", options.drop_off);
  read_option(given, "end_bonus", options.end_bonus);
  return options;
}

nb::dict align(const Executor& executor, const nb::list& queries, const nb::list& targets,
               const nb::dict& given) {
  if (queries.size() != targets.size())
    throw Error("there are {} queries, but {} targets", queries.size(), targets.size());
  const sw::Options options = alignment_options_of(given);
  const std::vector alignments = interruptible_result(
      AlignmentJob{executor, {queries, "queries"}, {targets, "targets"}, options});

  using sw::Alignment;
  Columns<Alignment> columns(alignments);
  columns.numbers<std::int32_t>("score", &Alignment::score);
  if (options.output >= sw::Output::ends) {
    columns.numbers<std::int64_t>("query_end", &Alignment::query_end)
        .numbers<std::int64_t>("target_end", &Alignment::target_end);
  }
  if (options.output == sw::Output::cigar) {
    columns.numbers<std::int64_t>("query_start", &Alignment::query_begin)
        .numbers<std::int64_t>("target_start", &Alignment::target_begin)
        .texts("cigar", [](const Alignment& row) { return sw::to_string(row.cigar); });
  }
  return columns.dict();
}

}  // namespace

void bind_align(nb::module_& module) { module.def("align", align); }

}  // namespace weft::python
