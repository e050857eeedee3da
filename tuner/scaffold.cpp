#include "tuner/scaffold.hpp"

#include <algorithm>
#include <cctype>
#include <fstream>
#include <string_view>
#include <vector>

#include <weft/core/error.hpp>
#include <weft/core/text.hpp>
#include <weft_designs/language/text.hpp>
#include <weft_designs/limits.hpp>
#include <weft_designs/sources.hpp>

namespace weft::tuner {
namespace {

namespace fs = std::filesystem;

/// Returns the project's name, from its folder's. The name may be a keyword, since the templates
/// add a suffix wherever that would matter.
std::string name_of(const fs::path& folder) {
  constexpr std::size_t kLongest = designs::limits::kNameLength / 2;
  const std::string given =
      fs::weakly_canonical(fs::absolute(folder) / "").parent_path().filename();
  std::string name = replaced(given, "-", "_");
  const auto fits = [](unsigned char letter) { return std::isalnum(letter) != 0 || letter == '_'; };
  if (name.empty() || name.size() > kLongest || !std::ranges::all_of(name, fits) ||
      std::isalpha(name[0]) == 0) {
    throw Error("{} cannot name a project: use a letter, and then up to {} letters, digits, _ or -",
                designs::quote(given), kLongest - 1);
  }
  return name;
}

}  // namespace

std::string write_project(const fs::path& folder, const fs::path& prefix) {
  const std::vector<designs::BuiltIn> templates{
#include "scaffold.inc"
  };
  std::string name = name_of(folder);
  if (fs::exists(folder) && !(fs::is_directory(folder) && fs::is_empty(folder))) {
    throw Error("{} is already there, and is not an empty folder", designs::quote(folder.native()));
  }
  fs::create_directories(folder);
  for (const auto& [template_name, text] : templates) {
    const fs::path path = folder / replaced(fs::path(template_name).stem(), "NAME", name);
    std::ofstream file(path);
    file << replaced(replaced(std::string(text), "%NAME%", name), "%PREFIX%", prefix.native())
         << std::flush;
    if (!file) throw Error("cannot write {}", designs::quote(path.native()));
  }
  return name;
}

}  // namespace weft::tuner
