#include "align/mapping/mapper.hpp"

#include <algorithm>
#include <numeric>
#include <string>
#include <utility>

#include <weft/pipeline/placement.hpp>

#include "align/output/format_kernel.hpp"
#include "align/parsing/summary.hpp"

namespace gpualign {
namespace {

/// The most reads that a GPU parses in one batch. They must all fit the queue from the input.
constexpr std::size_t kMaxReadsToParse = std::size_t{1} << 20;

/// A batch that a GPU cannot parse is mapped twice, and the next ones probably have similar reads.
/// So the host parses this many of them.
constexpr int kBatchesAfterUnusualReads = 32;

/// One GPU thread writes all of a read's records, which would take seconds for an assembly's
/// contig.
bool gpu_can_format(const Mapping& mapping, const weft::Design& design) {
  return mapping.options.format != Format::paf && mapping.options.kind != ReadKind::assembly &&
         mapping.kernels.contains(kFormatKernel) && mapping.kernels.at(kFormatKernel).make_on_gpu &&
         weft::modules_on_gpu(design, mapping.kernels).size() == design.modules.size();
}

/// Returns the module's name, which is `name` unless the design has such a module already.
std::string add_gpu_module(weft::Design& design, std::string name, std::string_view kernel) {
  while (std::ranges::count(design.modules, name, &weft::ModuleDesign::name) > 0) name += '_';
  design.modules.push_back({name, std::string(kernel), {{std::string(weft::kDevice), "gpu"}}});
  return name;
}

/// Puts modules that parse the reads before the design, and one that formats the records after it.
weft::Design from_text_to_text(weft::Design design) {
  const std::string parse = add_gpu_module(design, "parse", parsing::kParseKernel);
  const std::string mark = add_gpu_module(design, "mark", parsing::kMarkKernel);
  const std::string format = add_gpu_module(design, "format", kFormatKernel);
  for (weft::Link& link : design.links) {
    if (link.from == weft::kInput) link.from = mark;
    if (link.to == weft::kOutput) link = {link.from, link.channel, format};
  }
  design.chain({weft::kInput, parse}).links.back().capacity = kMaxReadsToParse;
  return design.chain({parse, mark}).chain({format, weft::kOutput});
}

}  // namespace

Mapper::Mapper(const Mapping& mapping, const weft::Design& design, std::any stream)
    : context_(mapping.database, mapping.options, mapping.read_group),
      graph_(design, mapping.kernels, &context_, stream),
      records_(context_) {
  if (!gpu_can_format(mapping, design)) return;
  make_output_graph_ = [this, &kernels = mapping.kernels, longer = from_text_to_text(design),
                        stream = std::move(stream)] {
    output_graph_.emplace(longer, kernels, &context_, stream);
  };
}

BatchRecords& Mapper::run(const Fragments& fragments, const Libraries& libraries, Want want) {
  context_.load(fragments.reads, libraries);
  if (gpu_formats(want)) {
    run_output_graph();
  } else {
    records_.assign(graph_.run(all_reads()));
    context_.attach(graph_.columns());
  }
  return records_;
}

// If the host formats the records, it needs the parsed reads itself.
BatchRecords& Mapper::run(const RawReads& raw, const Libraries& libraries, Want want) {
  if (batches_for_host_parser_ > 0) {
    --batches_for_host_parser_;
  } else if (gpu_formats(want) && raw.all.size() <= kMaxReadsToParse) {
    context_.load_raw(raw, libraries);
    run_output_graph();
    if (parsing::has_succeeded(output_graph_->columns())) return records_;
    batches_for_host_parser_ = kBatchesAfterUnusualReads;
  }
  return run(Fragments{parser_.parse(raw)}, libraries, want);
}

void Mapper::run_output_graph() {
  if (!output_graph_) make_output_graph_();
  const std::span<const char> output = output_graph_->run(all_reads());
  const weft::HostMemory<weft::Uses<weft::Reads<Formatted>>> memory(output_graph_->columns());
  records_.assign(output, memory.column(Formatted{}), output_graph_->owner_of_outputs());
}

std::span<const ReadIndex> Mapper::all_reads() {
  reads_.resize(context_.read_count());
  std::iota(reads_.begin(), reads_.end(), ReadIndex{0});
  return reads_;
}

weft::Report Mapper::report() const {
  weft::Report report = graph_.report();
  if (output_graph_) report += output_graph_->report();
  return report;
}

}  // namespace gpualign
