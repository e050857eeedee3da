#include "align/mapping/mapper.hpp"

#include <numeric>
#include <utility>

namespace gpualign {

Mapper::Mapper(const Mapping& mapping, const weft::Design& design, std::any stream)
    : context_(mapping.database, mapping.options),
      graph_(design, mapping.kernels, &context_, std::move(stream)),
      records_(context_, mapping.read_group) {}

BatchRecords& Mapper::run(const Fragments& fragments, const Libraries& libraries) {
  context_.load(fragments.reads, libraries);
  reads_.resize(fragments.reads.all.size());
  std::iota(reads_.begin(), reads_.end(), ReadIndex{0});
  records_.assign(graph_.run(reads_));
  context_.attach(graph_.columns());
  return records_;
}

}  // namespace gpualign
