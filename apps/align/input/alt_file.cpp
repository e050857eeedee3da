#include "align/input/alt_file.hpp"

#include <filesystem>
#include <system_error>
#include <utility>

#include "align/input/limits.hpp"
#include "align/input/line_reader.hpp"

namespace gpualign {

std::optional<std::string> alt_file_beside(const std::string& reference) {
  namespace fs = std::filesystem;
  if (reference == "-") return std::nullopt;
  // A broken link counts, so that it is reported and not passed over.
  const auto exists = [](const fs::path& path) {
    std::error_code absent;
    return fs::exists(fs::symlink_status(path, absent));
  };
  if (exists(reference + ".alt")) return reference + ".alt";
  fs::path path = reference;
  const fs::path ending = path.extension();
  if ((ending == ".gz" || ending == ".bgz" || ending == ".gix") &&
      exists(path.replace_extension(".alt"))) {
    return path;
  }
  return std::nullopt;
}

std::unordered_set<std::string> read_alt_names(const std::string& path) {
  std::unordered_set<std::string> names;
  LineReader lines(InputFile(path), kInputBufferBytes);
  for (lines.skip_space(); lines.peek(); lines.skip_space()) {
    std::string name;
    for (; !is_space(lines.peek().value_or('\n')) && name.size() < kMaxTitleLength; lines.skip())
      name += *lines.peek();
    if (!name.starts_with('@')) names.insert(std::move(name));
    // The rest of the line may hold the contig's bases, so it has no limit.
    while (lines.peek().value_or('\n') != '\n' && lines.peek() != '\r') lines.skip();
  }
  return names;
}

}  // namespace gpualign
