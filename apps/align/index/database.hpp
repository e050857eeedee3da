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

using Warn = std::function<void(const std::string&)>;

Reference read_reference(ContigReader& file);

/// What `--db` names: FASTA or a saved index, whichever its first bytes say.
class DatabaseFile {
 public:
  /// It reads only the start, so a mistyped name is found at once. A .alt file beside it names the
  /// ALT contigs, in place of those that an index has saved.
  explicit DatabaseFile(std::string path, bool ignores_alts = false);

  /// Call it once.
  Database load(bool exhaustive, const Warn& warn = [](const std::string&) {});

 private:
  Database load_contigs(bool exhaustive, const Warn& warn);

  std::string path_;
  bool ignores_alts_;
  std::optional<ContigReader> fasta_;
};

}  // namespace gpualign
