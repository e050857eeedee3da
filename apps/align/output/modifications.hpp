#pragma once

#include <span>
#include <string_view>

namespace gpualign {

/// Whether a read's tags of base modifications are valid for its bases, as the SAMtags
/// specification has it: MM is well formed and stays within the read, ML has one probability for
/// each of its calls, and MN is the read's length. The tags are whole fields, such as "MN:i:150".
bool modifications_fit(std::span<const std::string_view> tags, std::string_view bases);

}  // namespace gpualign
