#include "align/files/mapped_file.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/mman.h>

#include <cerrno>
#include <system_error>
#include <tuple>

#include <weft/core/error.hpp>

#include "align/files/printable.hpp"

namespace gpualign {

MappedFile::MappedFile(const std::string& path)
    : message_(fmt::format("{}: the file was changed while in use; to replace it safely, use mv",
                           printable_path(path))),
      descriptor_(::open(path.c_str(), O_RDONLY | O_CLOEXEC)) {
  void* const start = descriptor_.is_open() && ::fstat(descriptor_.number(), &status_) == 0
                          ? ::mmap(nullptr, size(), PROT_READ, MAP_SHARED, descriptor_.number(), 0)
                          : MAP_FAILED;
  if (start == MAP_FAILED) {
    throw weft::Error("{}: cannot map it into memory: {}", printable_path(path),
                      std::generic_category().message(errno));
  }
  memory_ = {start, [bytes = size()](void* mapped) { ::munmap(mapped, bytes); }};
  ::madvise(start, size(), MADV_HUGEPAGE);
  start_ = read_start();
  explanation_.emplace([this] { return has_changed() ? message_.c_str() : nullptr; });
}

void MappedFile::expect_unchanged() const {
  if (has_changed()) throw weft::Error("{}", message_);
}

MappedFile::Start MappedFile::read_start() const {
  Start start{};
  std::ignore = ::pread(descriptor_.number(), start.data(), start.size(), 0);
  return start;
}

// Linux updates a file's modification time before it writes the data, so a write that has reached
// the memory shows in that time.
bool MappedFile::has_changed() const {
  struct stat now{};
  return ::fstat(descriptor_.number(), &now) != 0 || now.st_size != status_.st_size ||
         now.st_mtim.tv_sec != status_.st_mtim.tv_sec ||
         now.st_mtim.tv_nsec != status_.st_mtim.tv_nsec || read_start() != start_;
}

}  // namespace gpualign
