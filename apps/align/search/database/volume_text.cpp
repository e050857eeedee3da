#include "align/search/database/volume_text.hpp"

#include <numeric>
#include <utility>

namespace gpualign::search {

void VolumeCutter::add(std::string_view title, std::string_view letters) {
  titles_.append(title).push_back('\n');
  letters_.reserve(volume_bytes_);
  starts_.push_back(letters_.append(letters).size());
  if (DatabaseSize{starts_.size() - 1, letters_.size(), titles_.size()}.bytes() >= volume_bytes_)
    cut();
}

void VolumeCutter::cut() {
  if (starts_.size() == 1) return;
  const auto length_of = [&](std::uint32_t index) {
    return static_cast<std::uint32_t>(starts_[index + 1] - starts_[index]);
  };
  VolumeText volume{.indexes = std::vector<std::uint32_t>(starts_.size() - 1), .titles = titles_};
  std::iota(volume.indexes.begin(), volume.indexes.end(), 0);
  std::ranges::stable_sort(volume.indexes, std::greater(), length_of);
  volume.letters.reserve(letters_.size());
  for (const std::uint32_t index : volume.indexes) {
    const char* const first = &letters_[starts_[index]];
    volume.lengths.push_back(length_of(index));
    volume.letters.insert(volume.letters.end(), first, first + length_of(index));
  }
  titles_.clear();
  letters_.clear();
  starts_.resize(1);
  visit_(std::move(volume));
}

}  // namespace gpualign::search
