#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <weft/kernels/smith_waterman/scoring.hpp>

#include "align/files/mapped_file.hpp"
#include "align/index/reference.hpp"
#include "align/index/seed_index.hpp"
#include "align/input/contig_reader.hpp"

namespace gpualign {

/// A reference, made ready for one kind of search.
struct Database {
  Reference reference;
  std::optional<SeedIndex> seeds;          ///< for mapping
  std::vector<weft::sw::Symbol> symbols;   ///< for an exhaustive search: the whole axis, unpacked
  std::shared_ptr<const MappedFile> file;  ///< the saved index that holds the seeds, if one does

  Database(Reference contigs, bool exhaustive);
  Database(Reference contigs, SeedIndex index, std::shared_ptr<const MappedFile> saved = {})
      : reference(std::move(contigs)), seeds(std::move(index)), file(std::move(saved)) {}

  /// Throws if the saved index has been overwritten. Call it before writing what the seeds gave.
  void expect_unchanged() const {
    if (file) file->expect_unchanged();
  }
};

using Warn = std::function<void(const std::string&)>;

Reference read_reference(ContigReader& file);

/// One warning, if any contig has a name that SAM forbids.
void warn_of_contig_names(const Reference& reference, const Warn& warn);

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
