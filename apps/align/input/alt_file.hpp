// The .alt file beside a reference, which names its ALT contigs. It is SAM, or a list of names.
#pragma once

#include <optional>
#include <string>
#include <unordered_set>

namespace gpualign {

/// Returns the path of a reference's .alt file, or nullopt if it has none. For ref.fa.gz that is
/// ref.fa.gz.alt, or else ref.fa.alt. The extensions .bgz and .gix are treated like .gz.
std::optional<std::string> alt_file_beside(const std::string& reference);

/// Returns the ALT contigs' names: the first word of each line that does not start with '@'.
std::unordered_set<std::string> read_alt_names(const std::string& path);

}  // namespace gpualign
