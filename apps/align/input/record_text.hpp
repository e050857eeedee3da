#pragma once

#include <string>

namespace gpualign {

/// The fields of consecutive records, each kind laid end to end without markers or line ends.
struct RecordText {
  std::string titles;
  std::string bases;
  std::string qualities;

  void clear() {
    titles.clear();
    bases.clear();
    qualities.clear();
  }
};

}  // namespace gpualign
