#include "align/index/database.hpp"

#include <utility>

#include "align/index/index_file.hpp"

namespace gpualign {

Database::Database(Reference contigs, bool exhaustive) : reference(std::move(contigs)) {
  if (exhaustive) {
    symbols.resize(reference.bases().size());
    reference.symbols(0, symbols);
  } else {
    seeds.emplace(reference);
  }
}

Reference read_reference(ContigReader& file) {
  Reference reference;
  for (ContigText contig; file.next(contig);) reference.add(contig.name, contig.bases);
  return reference;
}

DatabaseFile::DatabaseFile(std::string path) : path_(std::move(path)) {
  if (!is_index_file(path_)) fasta_.emplace(path_);
}

Database DatabaseFile::load(bool exhaustive, const std::function<void(const std::string&)>& warn) {
  if (!fasta_) {
    Database saved = load_index(path_);
    return exhaustive ? Database(std::move(saved.reference), true) : std::move(saved);
  }
  Database built(read_reference(*fasta_), exhaustive);
  if (warn) std::ranges::for_each(fasta_->warnings(), warn);
  return built;
}

}  // namespace gpualign
