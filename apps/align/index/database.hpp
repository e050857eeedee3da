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

/// A reference, prepared either for mapping with seeds or for an exhaustive search.
struct Database {
  Reference reference;
  std::optional<SeedIndex> seeds;          ///< for mapping
  std::vector<weft::sw::Symbol> symbols;   ///< for an exhaustive search: all bases, a byte each
  std::shared_ptr<const MappedFile> file;  ///< the index file, if the seeds are mapped from one

  Database(Reference contigs, bool exhaustive);
  Database(Reference contigs, SeedIndex index, std::shared_ptr<const MappedFile> saved = {})
      : reference(std::move(contigs)), seeds(std::move(index)), file(std::move(saved)) {}

  /// Throws if the index file has been overwritten. Call it before writing results that depend on
  /// the seeds.
  void expect_unchanged() const {
    if (file) file->expect_unchanged();
  }
};

using Warn = std::function<void(const std::string&)>;

Reference read_reference(ContigReader& file);

/// Warns once if any contig has a name that SAM forbids.
void warn_of_contig_names(const Reference& reference, const Warn& warn);

/// The file that `--db` names. Its first bytes tell whether it is FASTA or a saved index.
class DatabaseFile {
 public:
  /// Reads only the start of the file, so that a mistyped path fails at once. A .alt file beside it
  /// names the ALT contigs, and overrides those saved in an index.
  explicit DatabaseFile(std::string path, bool ignores_alts = false);

  /// Reads the rest of the file. It may be called only once.
  Database load(bool exhaustive, const Warn& warn = [](const std::string&) {});

  /// Like `load`, but builds nothing from the contigs, and reads no .alt file.
  Reference load_reference();

  /// Like `load` for mapping, but takes the seeds from the index `saved` if that holds exactly this
  /// FASTA file's contigs. The result then has a `file`. If not, a warning says why.
  Database load_with_seeds_of(const std::string& saved, const Warn& warn);

 private:
  Database load_contigs(bool exhaustive, const Warn& warn);
  Database with_alts(Database database, const Warn& warn) const;

  std::string path_;
  bool ignores_alts_;
  std::optional<ContigReader> fasta_;
};

}  // namespace gpualign
