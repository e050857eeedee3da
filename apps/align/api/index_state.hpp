#pragma once

#include <string>
#include <vector>

#include "align/index/database.hpp"
#include "gpualign/aligner.hpp"

namespace gpualign {

struct Index::State {
  std::string source;  ///< the file that it was loaded from
  Database database;
  std::vector<Contig> contigs;
  std::vector<std::string> warnings;
};

}  // namespace gpualign
