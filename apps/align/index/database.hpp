#pragma once

#include <functional>
#include <optional>
#include <string>
#include <utility>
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
  Database(Reference contigs, SeedIndex index)
      : reference(std::move(contigs)), seeds(std::move(index)) {}
};

Reference read_reference(ContigReader& file);

/// What `--db` names: FASTA or a saved index, whichever its first bytes say.
class DatabaseFile {
 public:
  /// It reads only the start, so a mistyped name is found at once.
  explicit DatabaseFile(std::string path);

  /// Call it once.
  Database load(bool exhaustive, const std::function<void(const std::string&)>& warn = {});

 private:
  std::string path_;
  std::optional<ContigReader> fasta_;
};

}  // namespace gpualign
