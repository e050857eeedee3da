#pragma once

#include <optional>

namespace gpualign {

/// What is done with the records between the aligner and the file.
struct OutputRequest {
  bool sorts = false;
  bool marks_duplicates = false;
  int optical_distance = 100;  ///< in pixels; with 0, no duplicate is optical
  std::optional<int> level;    ///< of compression, from 0 to 9
  bool embeds_reference = false;
  bool wants_csi = false;  ///< as the index of BAM, even if BAI would do
};

}  // namespace gpualign
