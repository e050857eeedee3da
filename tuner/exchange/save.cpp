#include "tuner/exchange/save.hpp"

#include <fcntl.h>
#include <fmt/core.h>

#include <cerrno>
#include <cstdio>
#include <cstring>

#include <weft/core/error.hpp>

#include "process/temporary_file.hpp"

namespace weft::tuner {

void save(const std::filesystem::path& file, std::string_view text) {
  namespace fs = std::filesystem;
  if (file == "-") return fmt::print("{}", text);
  // A rename would replace a link or a device instead of writing to it.
  const bool in_place = fs::is_symlink(file) || (fs::exists(file) && !fs::is_regular_file(file));
  const process::TemporaryFile draft(file);
  const int descriptor = in_place
                             ? ::open(file.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666)
                             : draft.create();
  std::FILE* const stream = descriptor < 0 ? nullptr : ::fdopen(descriptor, "w");
  const bool written =
      stream != nullptr && std::fwrite(text.data(), 1, text.size(), stream) == text.size();
  if (stream == nullptr || std::fclose(stream) != 0 || !written || !(in_place || draft.rename()))
    throw Error("cannot write {}: {}", file.native(), std::strerror(errno));
}

}  // namespace weft::tuner
