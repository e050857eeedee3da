// The .alt file beside a reference, which names its ALT contigs. It is SAM, or a list of names.
#pragma once

#include <optional>
#include <string>
#include <unordered_set>

namespace gpualign {

/// For ref.fa.gz it is ref.fa.gz.alt, or else ref.fa.alt. The same goes for .bgz and .gix.
std::optional<std::string> alt_file_beside(const std::string& reference);

/// The first word of each line that does not start with '@'.
std::unordered_set<std::string> read_alt_names(const std::string& path);

}  // namespace gpualign
