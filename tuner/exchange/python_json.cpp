#include "tuner/exchange/python_json.hpp"

#include <zlib.h>

#include <cerrno>
#include <cstring>
#include <memory>
#include <string_view>

#include <weft/core/error.hpp>

namespace weft::tuner {
namespace {

std::string inflated(const std::filesystem::path& file) {
  constexpr std::size_t kMaxBytes = std::size_t{4} << 30;
  const std::unique_ptr<gzFile_s, decltype(&gzclose)> stream(gzopen(file.c_str(), "rb"), gzclose);
  if (!stream) throw Error("{}", std::strerror(errno));
  std::string text;
  std::string block(1 << 20, '\0');
  for (int got = 1; got > 0;) {
    got = gzread(stream.get(), block.data(), static_cast<unsigned>(block.size()));
    if (got > 0) text.append(block, 0, got);
    if (text.size() > kMaxBytes) throw Error("it holds more than 4 GiB");
    if (text.starts_with('\0')) break;
  }
  int status = Z_OK;
  gzerror(stream.get(), &status);
  if (status == Z_ERRNO) throw Error("{}", std::strerror(errno));
  if (status != Z_OK) throw Error("its gzip data is damaged or cut short");
  return text;
}

}  // namespace

std::string read_python_json(const std::filesystem::path& file) {
  constexpr int kMaxDepth = 64;
  const std::string text = inflated(file);
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF"))
    throw Error("it is UTF-16; save it as UTF-8");

  std::string repaired;
  repaired.reserve(text.size());
  int depth = 0;
  std::size_t after_entry = 0;
  for (std::string_view rest = text; !rest.empty();) {
    std::size_t length = 1;
    if (rest[0] == '"') {
      while (length < rest.size() && rest[length] != '"') length += rest[length] == '\\' ? 2 : 1;
      ++length;
    } else if (rest[0] == '{' || rest[0] == '[') {
      if (++depth > kMaxDepth) throw Error("it nests more than {} deep", kMaxDepth);
    } else if (rest[0] == '}' || rest[0] == ']') {
      if (--depth == 2 && rest[0] == '}') after_entry = repaired.size() + 1;
    } else if (rest.starts_with("NaN") || rest.starts_with("Infinity") ||
               rest.starts_with("-Infinity")) {
      repaired += "null";
      rest.remove_prefix(rest.find_first_of("Ny", 1) + 1);
      continue;
    }
    repaired += rest.substr(0, length);
    rest.remove_prefix(std::min(length, rest.size()));
  }
  if (depth > 0 && after_entry > 0 && text.find("\"tune_params_keys\"") < after_entry) {
    repaired.resize(after_entry);
    repaired += "}}";
  }
  return repaired;
}

}  // namespace weft::tuner
