#include "tuner/program/file_stamps.hpp"

#include <chrono>
#include <deque>
#include <thread>

namespace weft::tuner {
namespace {

namespace fs = std::filesystem;

/// The folder is walked breadth first, so that the limit leaves out only the deepest files.
std::map<fs::path, FileStamp> stamps_of(Files files, const fs::path& folder) {
  constexpr std::size_t kMaxEntries = 20'000;
  std::deque<fs::path> folders(folder.empty() ? 0 : 1, folder);
  for (std::size_t entries = 0; !folders.empty() && entries < kMaxEntries; folders.pop_front()) {
    std::error_code error;
    for (fs::directory_iterator entry(folders.front(), error);
         !error && entry != fs::directory_iterator(); entry.increment(error), ++entries) {
      if (std::error_code gone; entry->is_symlink(gone) || !entry->is_directory(gone)) {
        files.insert(entry->path());
      } else if (entry->path().filename() != ".git") {
        folders.push_back(entry->path());
      }
    }
  }
  std::map<fs::path, FileStamp> stamps;
  for (const fs::path& file : files) {
    if (const std::optional<FileStamp> stamp = FileStamp::of(file)) stamps.emplace(file, *stamp);
  }
  return stamps;
}

}  // namespace

std::optional<FileStamp> FileStamp::of(const fs::path& file) {
  std::error_code not_a_file;
  const std::uintmax_t size = file_size(file, not_a_file);
  if (not_a_file) return std::nullopt;
  return FileStamp{size, last_write_time(file, not_a_file)};
}

Files files_changed_by(const std::function<void()>& work, const Files& named,
                       const fs::path& folder) {
  // Files are stamped by a clock that may tick only every 10 ms.
  constexpr std::chrono::milliseconds kClockTick{11};
  std::map<fs::path, FileStamp> before = stamps_of(named, folder);
  std::this_thread::sleep_for(kClockTick);
  work();
  Files changed;
  for (const auto& [file, stamp] : stamps_of(named, folder)) {
    const auto old = before.extract(file);
    if (old.empty() || old.mapped() != stamp) changed.insert(file);
  }
  for (const auto& [removed, stamp] : before) changed.insert(removed);
  return changed;
}

}  // namespace weft::tuner
