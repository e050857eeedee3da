#pragma once

#include <string>
#include <string_view>

namespace gpualign {

/// Text from a file, fit for a one-line message: in single quotes, cut short if it is long, and
/// with every byte outside printable ASCII written as \xNN.
std::string excerpt(std::string_view text);

/// A path, fit for a one-line message. Only control bytes are escaped, so UTF-8 stays legible.
std::string printable_path(std::string_view path);

/// A rough length of time, such as "40 s", "26 min" or "3.5 h".
std::string duration_text(double seconds);

}  // namespace gpualign
