#pragma once

#include <optional>
#include <vector>

#include <weft/kernels/smith_waterman/scoring.hpp>

#include "align/index/reference.hpp"
#include "align/index/seed_index.hpp"
#include "align/io/contig_reader.hpp"

namespace gpualign {

/// A reference, made ready for one kind of search.
struct Database {
  Reference reference;
  std::optional<SeedIndex> seeds;         ///< for mapping
  std::vector<weft::sw::Symbol> symbols;  ///< for an exhaustive search: the whole axis, unpacked

  Database(Reference contigs, bool exhaustive);
};

Reference read_reference(ContigReader& file);

}  // namespace gpualign
