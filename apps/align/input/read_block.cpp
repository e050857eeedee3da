#include "align/input/read_block.hpp"

#include "align/input/limits.hpp"

namespace gpualign {

void GatheredReads::clear() { reads_.clear(); }

void GatheredReads::add(const Reads& from, std::size_t fragment) {
  if (reads_.empty()) first_fragment_ = from.number_of(fragment);
  paired_ = from.paired;
  const std::size_t count = paired_ ? 2 : 1;
  for (const Read& read : from.all.subspan(fragment * count, count)) reads_.push_back(read);
}

Reads GatheredReads::view(std::uint32_t stride) {
  bases_.clear();
  for (const Read& read : reads_) bases_ += read.bases;
  bases_.append(kReadPadding, '\0');
  std::size_t end = 0;
  for (Read& read : reads_) {
    read.bases = std::string_view(bases_).substr(end, read.bases.size());
    end += read.bases.size();
  }
  return {reads_, std::string_view(bases_).substr(0, end), paired_, first_fragment_, stride};
}

}  // namespace gpualign
