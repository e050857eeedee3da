#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "align/files/output_file.hpp"
#include "align/index/database.hpp"
#include "align/search/database/protein_file.hpp"
#include "align/search/database/targets.hpp"
#include "align/search/memory_budget.hpp"
#include "align/search/request.hpp"

namespace gpualign::search {

/// The database of a search. A protein database that does not fit in the budget stays in a file,
/// and each thread reads one part of it at a time. A DNA database is always held whole.
class TargetStore {
 public:
  /// Reads a FASTA file, a saved protein database or, for DNA, a saved index. An index has only the
  /// names as titles.
  TargetStore(const std::string& path, const Request& request, const MemoryBudget& budget,
              const Warn& warn);

  TargetStore(Targets targets, const Request& request);

  const DatabaseSize& size() const { return size_; }
  bool is_whole() const { return whole_ != nullptr; }
  std::size_t parts() const { return is_whole() ? 1 : parts_.size(); }

  /// Several threads may call it at once.
  std::shared_ptr<const Targets> part(std::size_t number) const;

  /// The mapper's index of the targets. Only a fast search of DNA has one.
  const std::optional<Database>& seeded() const { return seeded_; }

 private:
  /// Consecutive volumes of `file_`.
  struct Part {
    std::size_t first_volume;
    std::size_t volumes;
    std::uint32_t first_number;
  };

  void read_index(const std::string& path, const Request& request, const Warn& warn);
  void read_proteins(const std::string& path, const MemoryBudget& budget, const Warn& warn);
  void divide(ProteinFile file, const MemoryBudget& budget);
  void hold(Targets targets, const Request& request);

  weft::sw::Scoring scoring_;
  DatabaseSize size_;
  std::shared_ptr<const Targets> whole_;
  std::optional<ProteinFile> file_;
  std::vector<Part> parts_;
  std::optional<Database> seeded_;
};

/// Converts DNA targets to the mapper's form of a reference.
Reference reference_of(const Targets& targets);

/// Saves a FASTA file of proteins, or copies a saved database. The caller commits the output.
void save_proteins(const std::string& path, OutputFile& output, const Warn& warn);

}  // namespace gpualign::search
