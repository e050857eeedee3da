#include "tuner/exchange/design_file.hpp"

#include <fmt/format.h>

#include <weft/core/error.hpp>
#include <weft_designs/language/outline.hpp>

namespace weft::tuner {
namespace {

namespace fs = std::filesystem;

/// Resolves links in the folder's path only. The file's own name is kept even if it is a link,
/// since its imports are looked for beside that name.
fs::path with_real_folder(const fs::path& file) {
  return fs::weakly_canonical(fs::absolute(file).parent_path()) / file.filename();
}

/// Whether `file` is a pipe or a descriptor, such as /dev/stdin, which a later run cannot reread.
bool is_stream(const fs::path& file) {
  const fs::path folder = with_real_folder(file).parent_path();
  return !fs::is_regular_file(file) || folder == "/dev" || folder.native().starts_with("/proc/");
}

/// Returns the path by which `output` imports `design`. It is relative, so that the two files can
/// move together. It is absolute if the output is a stream or a link, since the folder from which
/// the output will be read is then unknown.
std::string import_path(const fs::path& design, const fs::path& output) {
  const fs::path file = with_real_folder(design);
  const fs::file_status status = fs::symlink_status(output);
  if (output.empty() || output == "-" || (fs::exists(status) && !fs::is_regular_file(status))) {
    return file;
  }
  const fs::path path = file.lexically_relative(with_real_folder(output).parent_path());
  // With a bare name, a built-in design of that name would silently be used if the file were gone.
  return path.has_parent_path() ? path : "." / path;
}

std::string import_of(const designs::Source& source, const fs::path& output) {
  const std::string name = source.path.empty() ? source.name : import_path(source.path, output);
  if (name.find_first_of("\"\r\n") != std::string::npos) {
    throw Error("a tuned design cannot import {:?}: the path has a quote or a line end", name);
  }
  return fmt::format("import \"{}\"\n", name);
}

}  // namespace

std::string design_file_of(const designs::Space& space, const Settings& settings,
                           const fs::path& output) {
  std::string lines;
  for (const auto& [path, value] : settings) {
    const bool of_a_module = path.find('.') != std::string::npos;  // not a run setting
    if (of_a_module) lines += fmt::format("  {} = {}\n", path, value);
  }
  const designs::Source& source = *space.outline().place.source;
  const bool copied = !source.path.empty() && is_stream(source.path);
  return fmt::format("{0}\ndesign {1}{2} = {1} {{\n{3}}}\n",
                     copied ? source.text : import_of(source, output), space.name(),
                     copied ? "_tuned" : "", lines);
}

}  // namespace weft::tuner
