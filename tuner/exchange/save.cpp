#include "tuner/exchange/save.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <fstream>

#include <weft/core/error.hpp>

namespace weft::tuner {

void save(const std::filesystem::path& file, std::string_view text) {
  namespace fs = std::filesystem;
  if (file == "-") return fmt::print("{}", text);
  // A rename would replace a link or a device, and not write to it.
  const bool in_place = fs::is_symlink(file) || (fs::exists(file) && !fs::is_regular_file(file));
  const fs::path draft =
      in_place ? file.native() : fmt::format("{}.{}.tmp", file.native(), getpid());
  std::ofstream stream(draft, std::ios::binary);
  stream << text;
  stream.close();
  if (stream && (in_place || std::rename(draft.c_str(), file.c_str()) == 0)) return;
  const std::string cause = std::strerror(errno);
  if (!in_place) std::remove(draft.c_str());
  throw Error("cannot write {}: {}", file.native(), cause);
}

}  // namespace weft::tuner
