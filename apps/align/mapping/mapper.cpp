#include "align/mapping/mapper.hpp"

#include <algorithm>
#include <numeric>
#include <string>
#include <utility>

#include <weft/pipeline/placement.hpp>

#include "align/output/format_kernel.hpp"

namespace gpualign {
namespace {

/// One GPU thread writes all of a read's records, which would take seconds for an assembly's
/// contig.
bool gpu_can_format(const Mapping& mapping, const weft::Design& design) {
  return mapping.options.format != Format::paf && mapping.options.kind != ReadKind::assembly &&
         mapping.kernels.contains(kFormatKernel) && mapping.kernels.at(kFormatKernel).make_on_gpu &&
         weft::modules_on_gpu(design, mapping.kernels).size() == design.modules.size();
}

/// Puts a module that formats the records on the GPU between the design and its output.
weft::Design with_format_module(weft::Design design) {
  std::string name = "format";
  while (std::ranges::count(design.modules, name, &weft::ModuleDesign::name) > 0) name += '_';
  for (weft::Link& link : design.links) {
    if (link.to == weft::kOutput) link = {link.from, link.channel, name};
  }
  design.modules.push_back(
      {name, std::string(kFormatKernel), {{std::string(weft::kDevice), "gpu"}}});
  design.chain({name, weft::kOutput});
  design.links.back().capacity = SIZE_MAX;  // the host takes all the bytes at once
  return design;
}

}  // namespace

Mapper::Mapper(const Mapping& mapping, const weft::Design& design, std::any stream)
    : context_(mapping.database, mapping.options, mapping.read_group),
      graph_(design, mapping.kernels, &context_, stream),
      records_(context_) {
  if (!gpu_can_format(mapping, design)) return;
  make_output_graph_ = [this, &kernels = mapping.kernels, longer = with_format_module(design),
                        stream = std::move(stream)] {
    output_graph_.emplace(longer, kernels, &context_, stream);
  };
}

BatchRecords& Mapper::run(const Fragments& fragments, const Libraries& libraries, Want want) {
  context_.load(fragments.reads, libraries);
  reads_.resize(fragments.reads.all.size());
  std::iota(reads_.begin(), reads_.end(), ReadIndex{0});
  if (want == Want::output && make_output_graph_) {
    if (!output_graph_) make_output_graph_();
    const std::span<const char> output = output_graph_->run(reads_);
    const weft::HostMemory<weft::Uses<weft::Reads<Formatted>>> memory(output_graph_->columns());
    records_.assign(output, memory.column(Formatted{}));
  } else {
    records_.assign(graph_.run(reads_));
    context_.attach(graph_.columns());
  }
  return records_;
}

BatchRecords& Mapper::run(const RawReads& raw, const Libraries& libraries, Want want) {
  return run(Fragments{parser_.parse(raw)}, libraries, want);
}

weft::Report Mapper::report() const {
  weft::Report report = graph_.report();
  if (output_graph_) report += output_graph_->report();
  return report;
}

}  // namespace gpualign
