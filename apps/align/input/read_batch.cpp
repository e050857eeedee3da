#include "align/input/read_batch.hpp"

#include <algorithm>
#include <string_view>

#include "align/input/limits.hpp"

namespace gpualign {

void ReadBatch::clear() {
  records_.clear();
  chunks_.clear();
  framed_titles_ = framed_letters_ = 0;
  copied_.clear();
  copies_.clear();
  parsed_ = {};
}

void ReadBatch::reset(const std::vector<std::string>& origins, std::uint64_t from, Shard shard,
                      ReadOptions read_options) {
  clear();
  origin_.file_names = origins;
  origin_.options = read_options;
  first_fragment_ = shard.first_from(from);
  stride_ = shard.count;
}

// A shard's records are copied, or the batch would hold on to those of all the other shards.
bool ReadBatch::append(RecordReader& file) {
  if (RawRead read; stride_ == 1 && file.take_framed(read)) {
    records_.push_back(read);
    framed_titles_ += read.title.size();
    framed_letters_ += read.bases.size() + read.qualities.size();
    share(file.chunk());
    return true;
  }
  if (!file.next(copied_)) return false;
  add_copy(file.records());
  return true;
}

void ReadBatch::append(const RecordText& text, std::uint64_t record) {
  copied_.titles += text.titles;
  copied_.bases += text.bases;
  copied_.qualities += text.qualities;
  add_copy(record);
}

void ReadBatch::add_copy(std::uint64_t record) {
  copies_.push_back(
      {records_.size(), copied_.titles.size(), copied_.bases.size(), copied_.qualities.size()});
  records_.push_back({.record = record});
}

/// The records of two files alternate, so a chunk that is known is one of the last two.
void ReadBatch::share(const std::shared_ptr<TextChunk>& chunk) {
  const auto latest = std::span(chunks_).last(std::min<std::size_t>(chunks_.size(), 2));
  if (std::find(latest.begin(), latest.end(), chunk) == latest.end()) chunks_.push_back(chunk);
}

void ReadBatch::drop_last(std::size_t records) {
  for (; records > 0; --records) {
    framed_titles_ -= records_.back().title.size();
    framed_letters_ -= records_.back().bases.size() + records_.back().qualities.size();
    records_.pop_back();
    if (!copies_.empty() && copies_.back().index == records_.size()) copies_.pop_back();
  }
  const Copy last = copies_.empty() ? Copy() : copies_.back();
  copied_.titles.resize(last.title);
  copied_.bases.resize(last.bases);
  copied_.qualities.resize(last.qualities);
}

/// The batch's size, for comparison with its limit. Tags with a value for each base can make a
/// title many times as long as the bases. So titles count at a sixteenth, and a batch holds about
/// as many reads with such tags as without.
std::size_t ReadBatch::bytes() const {
  constexpr std::size_t kMaxTagBytesPerBase = 16;
  return (framed_titles_ + copied_.titles.size()) / kMaxTagBytesPerBase + framed_letters_ +
         copied_.bases.size() + copied_.qualities.size();
}

void ReadBatch::close() {
  // All three are padded: a short std::string is stored inside the object, so moving the batch
  // would leave the fields dangling.
  for (std::string* text : {&copied_.titles, &copied_.bases, &copied_.qualities})
    text->append(kReadPadding, '\0');
  const auto slice = [](std::string_view text, std::size_t begin, std::size_t end) {
    return text.substr(begin, end - begin);
  };
  for (Copy before; const Copy& copy : copies_) {
    RawRead& read = records_[copy.index];
    read.title = slice(copied_.titles, before.title, copy.title);
    read.bases = slice(copied_.bases, before.bases, copy.bases);
    read.qualities = slice(copied_.qualities, before.qualities, copy.qualities);
    before = copy;
  }
}

}  // namespace gpualign
