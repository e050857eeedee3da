#include "align/files/paths.hpp"

#include <sys/stat.h>

#include <cctype>
#include <charconv>
#include <fstream>
#include <system_error>

namespace gpualign {
namespace {

/// The number of symbolic links that Linux follows before it reports a loop.
constexpr int kMaxLinks = 40;

bool is_in_descriptor_folder(const std::filesystem::path& path) {
  std::error_code ignored;
  return std::filesystem::equivalent(path.parent_path(), "/dev/fd", ignored);
}

}  // namespace

std::optional<int> descriptor_named(const std::filesystem::path& path) {
  const std::filesystem::path target = follow_links(path);
  if (!is_in_descriptor_folder(target)) return std::nullopt;
  const std::string name = target.filename();
  int number = -1;
  std::from_chars(name.data(), name.data() + name.size(), number);
  return number;
}

std::filesystem::path follow_links(std::filesystem::path path) {
  for (int links = 0; links < kMaxLinks && !is_in_descriptor_folder(path); ++links) {
    std::error_code not_a_link;
    const std::filesystem::path target = std::filesystem::read_symlink(path, not_a_link);
    if (not_a_link) break;
    path = path.parent_path() / target;
  }
  return path;
}

std::optional<FileIdentity> FileIdentity::of(const std::string& path, int standard_stream) {
  struct stat status{};
  if ((path == "-" ? ::fstat(standard_stream, &status) : ::stat(path.c_str(), &status)) == 0) {
    if (S_ISCHR(status.st_mode)) return std::nullopt;
    return FileIdentity{status.st_dev, status.st_ino, "", S_ISSOCK(status.st_mode)};
  }
  const std::filesystem::path target = follow_links(path);
  if (::stat((target.parent_path() / ".").c_str(), &status) != 0) return std::nullopt;
  return FileIdentity{status.st_dev, status.st_ino, target.filename()};
}

bool is_plain_file(const std::string& path) {
  std::error_code absent;
  return path != "-" && !descriptor_named(path) && std::filesystem::is_regular_file(path, absent);
}

bool starts_with(const std::string& path, std::string_view signature) {
  if (std::error_code absent; path == "-" || !std::filesystem::is_regular_file(path, absent))
    return false;
  std::string start(signature.size(), '\0');
  std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start));
  return start == signature;
}

std::string ending_of(const std::filesystem::path& path) {
  std::string ending = path.extension();
  for (char& letter : ending.erase(0, 1))
    letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return ending;
}

bool has_gzip_name(const std::filesystem::path& path) {
  const std::string ending = ending_of(path);
  return ending == "gz" || ending == "bgz";
}

}  // namespace gpualign
