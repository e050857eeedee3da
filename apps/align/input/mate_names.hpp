// How the names of two reads show that they are mates.
#pragma once

#include <optional>
#include <string_view>

namespace gpualign {

/// A title without its comment, and without a trailing /1 or /2.
std::string_view read_name(std::string_view title);

/// Returns the name of the pair, or nullopt if these cannot be the titles of mates. They can be if
/// their `read_name`s are equal, or they differ only in a suffix that tells mates apart, as in r/1
/// and r/3, or SRR1.7.1 and SRR1.7.2.
std::optional<std::string_view> pair_name(std::string_view first, std::string_view second);

/// Whether two names are equal but for a suffix, as are those of the numbered reads r_2 and r_3.
bool are_of_one_series(std::string_view first, std::string_view second);

}  // namespace gpualign
