#pragma once

#include <cstddef>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

namespace weft::designs {

struct Source {
  std::string name;            ///< the file's name in messages
  std::string text;            ///< with no byte-order mark, and "\n" for every line end
  std::filesystem::path path;  ///< empty for a built-in file
};

/// Where something was written. For text from a command line, `source` is null.
struct Place {
  std::shared_ptr<const Source> source;
  std::size_t offset = 0;

  /// `file:line:column`. Columns count characters, and a tab is one.
  std::string text() const;
};

/// Throws a Mistake with the place, the message, the source line, and the hint beside a caret.
/// If the place has no source, it throws an Error of one line: the message and the hint.
[[noreturn]] void fail(const Place& place, std::string_view message, std::string_view hint = {});

}  // namespace weft::designs
