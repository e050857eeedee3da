// A database is cut into volumes of consecutive targets. Within a volume the targets' letters are
// sorted by falling length, so that neighbours fill the lanes of a vector evenly. A target's index
// is its position in the order of the database, and its place is that in the order of lengths.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <string>
#include <string_view>
#include <vector>

namespace gpualign::search {

/// The size of a volume, or of several.
struct DatabaseSize {
  std::uint64_t targets = 0;
  std::uint64_t letters = 0;
  std::uint64_t title_bytes = 0;
  std::uint32_t shortest = std::numeric_limits<std::uint32_t>::max();
  std::uint32_t longest = 0;

  /// The memory that a search needs for these targets, with one query's work on each.
  std::uint64_t bytes() const { return letters + title_bytes + 128 * targets; }

  DatabaseSize& operator+=(const DatabaseSize& more) {
    return *this = {targets + more.targets, letters + more.letters, title_bytes + more.title_bytes,
                    std::min(shortest, more.shortest), std::max(longest, more.longest)};
  }

  bool operator==(const DatabaseSize&) const = default;
};

/// A volume as it is saved, which is the same for every scoring.
struct VolumeText {
  std::vector<std::uint32_t> indexes;  ///< for each place
  std::vector<std::uint32_t> lengths;  ///< for each place
  std::string titles;                  ///< in the order of the indexes, each with a newline
  std::vector<std::uint8_t> letters;   ///< in the order of the places

  DatabaseSize size() const {
    return {lengths.size(), letters.size(), titles.size(), lengths.back(), lengths.front()};
  }
};

using VisitVolume = std::function<void(VolumeText)>;

/// Cuts a stream of targets into volumes.
class VolumeCutter {
 public:
  /// A volume ends with the target that takes its `DatabaseSize::bytes` to this.
  static constexpr std::size_t kVolumeBytes = std::size_t{22} << 20;

  explicit VolumeCutter(VisitVolume visit, std::size_t volume_bytes = kVolumeBytes)
      : visit_(std::move(visit)), volume_bytes_(volume_bytes) {}

  void add(std::string_view title, std::string_view letters);

  /// Ends the current volume, unless it is empty. Call it after the last target.
  void cut();

 private:
  VisitVolume visit_;
  std::size_t volume_bytes_;
  std::string titles_;
  std::string letters_;
  std::vector<std::size_t> starts_{0};
};

}  // namespace gpualign::search
