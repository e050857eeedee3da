// gpualign's Index, Aligner and Searcher.
#include "gpualign/aligner.hpp"

#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <weft/core/error.hpp>

#include "align/api/gpu_choice.hpp"
#include "python/bindings/arguments.hpp"
#include "python/bindings/columns.hpp"
#include "python/bindings/executor.hpp"
#include "python/bindings/interruption.hpp"

namespace weft::python {
namespace {

using gpualign::Aligner;
using gpualign::Alignment;
using gpualign::Index;
using gpualign::Searcher;
using gpualign::SearchHit;
using Sequences = std::vector<gpualign::Sequence>;

nb::list list_of(const std::vector<std::string>& texts) {
  nb::list list;
  for (const std::string& text : texts) list.append(str_of(text));
  return list;
}

/// `lists` maps the names of the call's arguments to lists of equal lengths, or to None.
Sequences sequences_of(const nb::dict& lists, const char* letters, const char* qualities) {
  Sequences sequences(nb::cast<nb::list>(lists[letters]).size());
  const auto fill = [&](const char* name, std::string gpualign::Sequence::* field, auto text) {
    if (!lists.contains(name) || lists[name].is_none()) return;
    const auto list = nb::cast<nb::list>(lists[name]);
    for (std::size_t i = 0; i < sequences.size(); ++i) sequences[i].*field = text(list, i, name);
  };
  fill(letters, &gpualign::Sequence::letters, ascii_at);
  fill(qualities, &gpualign::Sequence::qualities, ascii_at);
  fill("names", &gpualign::Sequence::name, text_at);
  return sequences;
}

/// Constructs an Aligner or a Searcher on the executor's threads and device.
template <class Made>
Made make_on(const Executor& executor, const auto& source, auto options) {
  options.threads = executor.threads();
  return interruptible_result([=, number = executor.gpu()](const std::stop_token&) {
    const gpualign::GpuChoice gpu{gpualign::linked_gpus(), number.value_or(0)};
    return Made(source, options, number ? &gpu : nullptr);
  });
}

Index load_index(const Executor& executor, const nb::bytes& file) {
  return interruptible_result([file = path_of(file), threads = executor.threads()](
                                  const std::stop_token&) { return Index::load(file, threads); });
}

void save_index(const Index& index, const nb::bytes& file) {
  run_interruptibly([index, file = path_of(file)](const std::stop_token&) { index.save(file); });
}

nb::dict contigs_of(const Index& index) {
  nb::dict lengths;
  for (const auto& [name, length] : index.contigs()) lengths[str_of(name)] = length;
  return lengths;
}

Aligner make_aligner(const Executor& executor, const Index& index, const nb::dict& given) {
  gpualign::AlignerOptions options;
  read_option(given, "preset", options.preset);
  read_option(given, "match", options.match);
  read_option(given, "mismatch", options.mismatch);
  read_option(given, "gap_open", options.gap_open);
  read_option(given, "gap_extend", options.gap_extend);
  read_option(given, "clip", options.clip);
  read_option(given, "min_score", options.min_score);
  read_option(given, "secondary", options.secondary);
  std::optional<std::pair<double, double>> insert_size;
  read_option(given, "insert_size", insert_size);
  if (insert_size) options.insert_size = {insert_size->first, insert_size->second};
  return make_on<Aligner>(executor, index, options);
}

/// Adds a row for each read that has no alignment, in its place. Its contig is empty.
std::vector<Alignment> with_unmapped(std::vector<Alignment> mapped, std::size_t fragments,
                                     bool paired) {
  std::vector<Alignment> rows;
  rows.reserve(std::max(mapped.size(), paired ? 2 * fragments : fragments));
  auto next = mapped.begin();
  const auto add_read = [&](std::size_t read, bool is_mate) {
    const std::size_t before = rows.size();
    while (next != mapped.end() && next->read == read && next->is_mate == is_mate)
      rows.push_back(std::move(*next++));
    if (rows.size() > before) return;
    rows.push_back({.read = read,
                    .is_mate = is_mate,
                    .start = -1,
                    .end = -1,
                    .read_start = -1,
                    .read_end = -1,
                    .edit_distance = -1});
  };
  for (std::size_t read = 0; read < fragments; ++read) {
    add_read(read, false);
    if (paired) add_read(read, true);
  }
  return rows;
}

nb::dict map_reads(const Aligner& aligner, const nb::dict& lists) {
  const bool paired = !lists["mates"].is_none();
  const std::vector rows =
      interruptible_result([aligner, paired, reads = sequences_of(lists, "reads", "qualities"),
                            mates = paired ? sequences_of(lists, "mates", "mate_qualities")
                                           : Sequences()](const std::stop_token& stop) {
        const Aligner own = aligner.stopped_by(stop);
        return with_unmapped(paired ? own.map(reads, mates) : own.map(reads), reads.size(), paired);
      });
  const auto is = [](Alignment::Kind kind) {
    return [kind](const Alignment& row) { return row.kind == kind; };
  };
  return Columns<Alignment>(rows)
      .numbers<std::int64_t>("read", &Alignment::read)
      .numbers<bool>("is_mate", &Alignment::is_mate)
      .numbers<bool>("mapped", [](const Alignment& row) { return row.start >= 0; })
      .texts("contig", &Alignment::contig)
      .numbers<std::int64_t>("start", &Alignment::start)
      .numbers<std::int64_t>("end", &Alignment::end)
      .numbers<bool>("reverse", &Alignment::reverse)
      .numbers<std::int64_t>("read_start", &Alignment::read_start)
      .numbers<std::int64_t>("read_end", &Alignment::read_end)
      .texts("cigar", &Alignment::cigar)
      .numbers<std::int32_t>("score", &Alignment::score)
      .numbers<std::int32_t>("mapq", &Alignment::mapq)
      .numbers<std::int64_t>("edit_distance", &Alignment::edit_distance)
      .numbers<bool>("proper_pair", &Alignment::proper_pair)
      .numbers<bool>("supplementary", is(Alignment::Kind::supplementary))
      .numbers<bool>("secondary", is(Alignment::Kind::secondary))
      .dict();
}

Searcher make_searcher(const Executor& executor, const nb::bytes& database, const nb::dict& given) {
  gpualign::SearcherOptions options;
  read_option(given, "protein", options.protein);
  read_option(given, "translate", options.translate);
  read_option(given, "sensitivity", options.sensitivity);
  read_option(given, "matrix", options.matrix);
  read_option(given, "match", options.match);
  read_option(given, "mismatch", options.mismatch);
  read_option(given, "gap_open", options.gap_open);
  read_option(given, "gap_extend", options.gap_extend);
  read_option(given, "max_targets", options.max_targets);
  read_option(given, "max_hsps", options.max_hsps);
  read_option(given, "max_evalue", options.max_evalue);
  read_option(given, "genetic_code", options.genetic_code);
  read_option(given, "memory", options.memory);
  if (!given["temp"].is_none()) options.temp = path_of(nb::cast<nb::bytes>(given["temp"]));
  return make_on<Searcher>(executor, path_of(database), options);
}

nb::dict search(const Searcher& searcher, const nb::dict& lists) {
  const std::vector hits = interruptible_result(
      [searcher, queries = sequences_of(lists, "queries", "qualities")](
          const std::stop_token& stop) { return searcher.stopped_by(stop).search(queries); });
  return Columns<SearchHit>(hits)
      .numbers<std::int64_t>("query", &SearchHit::query)
      .texts("target", &SearchHit::target)
      .numbers<std::int64_t>("start", &SearchHit::start)
      .numbers<std::int64_t>("end", &SearchHit::end)
      .numbers<bool>("reverse", &SearchHit::reverse)
      .numbers<std::int64_t>("query_start", &SearchHit::query_start)
      .numbers<std::int64_t>("query_end", &SearchHit::query_end)
      .texts("cigar", &SearchHit::cigar)
      .numbers<std::int64_t>("identities", &SearchHit::identities)
      .numbers<std::int32_t>("score", &SearchHit::score)
      .numbers<double>("bit_score", &SearchHit::bit_score)
      .numbers<double>("evalue", &SearchHit::evalue)
      .numbers<std::int32_t>("frame", &SearchHit::frame)
      .dict();
}

}  // namespace

void bind_aligner(nb::module_& module) {
  nb::class_<Index>(module, "Index")
      .def_static("load", load_index)
      .def("save", save_index)
      .def("contigs", contigs_of)
      .def("warnings", [](const Index& index) { return list_of(index.warnings()); });
  nb::class_<Aligner>(module, "Aligner").def_static("make", make_aligner).def("map", map_reads);
  nb::class_<Searcher>(module, "Searcher")
      .def_static("make", make_searcher)
      .def("search", search)
      .def("warnings", [](const Searcher& searcher) { return list_of(searcher.warnings()); });
}

}  // namespace weft::python
