#include "process/temporary_file.hpp"

#include <fcntl.h>
#include <linux/limits.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <cstdio>
#include <random>
#include <string>
#include <tuple>
#include <utility>

namespace weft::process {
namespace {

std::filesystem::path temporary_name_for(std::filesystem::path target) {
  constexpr std::size_t kMaxStemBytes = 200;  // leaves room for a suffix within the usual 255
  const std::string stem = target.filename().string().substr(0, kMaxStemBytes);
  return target.replace_filename(stem + '.' + std::to_string(std::random_device{}()) + ".partial");
}

/// Copies a file's mode, access control list, group and owner to the descriptor `to`. Failing to
/// copy one is not an error, but must give nobody more access: so if the group cannot be copied,
/// the new file's group gets only the permissions of other users.
void copy_permissions(const std::filesystem::path& from, const struct stat& status, int to) {
  constexpr const char* kAccessList = "system.posix_acl_access";
  std::string list(XATTR_SIZE_MAX, '\0');
  const ssize_t size = ::getxattr(from.c_str(), kAccessList, list.data(), list.size());
  const bool same_group = ::fchown(to, static_cast<uid_t>(-1), status.st_gid) == 0;
  if (size > 0 && same_group) {
    ::fsetxattr(to, kAccessList, list.data(), size, 0);
  } else {
    ::fremovexattr(to, kAccessList);  // the list inherited from the folder
  }
  const mode_t mode = status.st_mode & ACCESSPERMS;
  ::fchmod(to, same_group ? mode : (mode & ~S_IRWXG) | (mode & S_IRWXO) << 3);
  std::ignore = ::fchown(to, status.st_uid, static_cast<gid_t>(-1));
}

}  // namespace

// `removal_` runs if a signal ends the process. It returns null, as it has no message to print.
TemporaryFile::TemporaryFile(std::filesystem::path target)
    : target_(std::move(target)), path_(temporary_name_for(target_)), removal_([this] {
        ::unlink(path_.c_str());
        return nullptr;
      }) {}

TemporaryFile::~TemporaryFile() { ::unlink(path_.c_str()); }

// Unlike mkstemp(), open() applies the user's umask.
int TemporaryFile::create() const {
  struct stat status{};
  const bool replaces = ::stat(target_.c_str(), &status) == 0;
  const int descriptor =
      ::open(path_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, replaces ? 0600 : 0666);
  if (descriptor >= 0 && replaces) copy_permissions(target_, status, descriptor);
  return descriptor;
}

bool TemporaryFile::rename() const { return std::rename(path_.c_str(), target_.c_str()) == 0; }

}  // namespace weft::process
