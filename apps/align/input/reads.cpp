#include "align/input/reads.hpp"

#include <algorithm>

#include "align/input/limits.hpp"

namespace gpualign {

Reads Reads::take(std::size_t count) {
  count = std::min(count, fragments());
  const std::size_t reads = paired ? 2 * count : count;
  const std::size_t letters =
      reads == all.size() ? bases.size() : all[reads].bases.data() - bases.data();
  const Reads front{all.first(reads), bases.substr(0, letters), paired, first_fragment, stride};
  *this = {all.subspan(reads), bases.substr(letters), paired, number_of(count), stride};
  return front;
}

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
