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

/// A name is looked up on disk first. A name with this prefix is looked up only among the built-in
/// files.
inline constexpr std::string_view kBuiltIn = "built-in:";

/// The design files that come with Weft.
std::vector<BuiltIn> shipped_designs();

/// Where a program finds design files besides the disk, and what it does with plug-ins.
struct Sources {
  std::vector<BuiltIn> built_in = shipped_designs();

  /// Called once for each `import "NAME.so"`, with the library's absolute path. It adds the
  /// plug-in's kernels to the registry in use, or throws an Error. A program that has linked
  /// its kernels itself leaves this empty, and such imports are then skipped.
  std::function<void(const std::filesystem::path&)> load_plug_in;

  /// If it is set, it is called with the path of each design file that is read from disk.
  std::function<void(const std::filesystem::path&)> on_read;
};

}  // namespace weft::designs
