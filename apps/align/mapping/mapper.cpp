#include "align/mapping/mapper.hpp"

#include <numeric>
#include <utility>

namespace gpualign {

Mapper::Mapper(const Mapping& mapping, const weft::Design& design, std::any stream)
    : context_(mapping.database, mapping.options),
      graph_(design, mapping.kernels, &context_, std::move(stream)),
      records_(context_, mapping.read_group) {}

BatchRecords& Mapper::run(const Fragments& fragments, const Libraries& libraries) {
  context_.libraries = libraries;
  context_.load(fragments.reads);
  reads_.resize(fragments.reads.all.size());
  std::iota(reads_.begin(), reads_.end(), ReadIndex{0});
  records_.assign(graph_.run(reads_));
  context_.on_gpu.reset();  // other threads may want the GPU's memory before the next batch
  return records_;
}

}  // namespace gpualign
