#pragma once

#include <filesystem>
#include <functional>
#include <string_view>
#include <vector>

namespace weft::designs {

/// A design file that is compiled into the program, as `weft_embed` writes it.
struct BuiltIn {
  std::string_view name;
  std::string_view text;
};

/// A name is looked up on disk first. With this in front, only among the built-in files.
inline constexpr std::string_view kBuiltIn = "built-in:";

/// Where a program finds design files besides the disk, and what it does with plug-ins.
struct Sources {
  std::vector<BuiltIn> built_in;

  /// Called once for each `import "NAME.so"`, with the library's absolute path. It adds the
  /// plug-in's kernels to the registry in use, or throws an Error. A program that has linked
  /// its kernels itself leaves this empty, and such imports are then skipped.
  std::function<void(const std::filesystem::path&)> load_plug_in;
};

}  // namespace weft::designs
