#include "align/index/database.hpp"

#include <utility>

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

}  // namespace gpualign
