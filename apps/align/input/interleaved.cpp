#include "align/input/interleaved.hpp"

#include <algorithm>
#include <utility>

#include <weft/core/error.hpp>

#include "align/input/mate_names.hpp"

namespace gpualign {
namespace {

/// The maximum number of orphans (paired reads with no mate beside them) whose names are kept. It
/// bounds the memory. If a file's mates are not adjacent, its first orphans already show that.
constexpr std::size_t kMaxOrphansKept = 1 << 18;

bool are_mates(MateFlags a, MateFlags b) {
  return a != MateFlags::single && b != MateFlags::single && (a != b || a == MateFlags::either);
}

}  // namespace

std::span<const Interleaved::Record> Interleaved::next(RecordReader& file) {
  if (given_ > 0) last_title_.swap(ahead_[given_ - 1].text.titles);
  std::rotate(ahead_.begin(), ahead_.begin() + given_, ahead_.end());
  held_ -= std::exchange(given_, 0);
  if (!look_ahead(file, 1)) return {};

  if (starts_with_pair(file)) {
    ++pairs_;
    if (ahead_[0].flags == MateFlags::last || ahead_[1].flags == MateFlags::first)
      std::swap(ahead_[0], ahead_[1]);
    given_ = 2;
  } else {
    if (ahead_[0].flags && ahead_[0].flags != MateFlags::single) note_orphan(ahead_[0], file);
    given_ = 1;
  }
  return std::span(ahead_).first(given_);
}

/// Reads until `ahead_` holds `count` records. Returns false if the file ends first.
bool Interleaved::look_ahead(RecordReader& file, std::size_t count) {
  for (; held_ < count; ++held_) {
    Record& record = ahead_[held_];
    record.text.clear();
    if (!file.next(record.text)) return false;
    record.number = file.records();
    if (file.alignments()) record.flags = file.alignments()->mate_flags();
  }
  return true;
}

bool Interleaved::starts_with_pair(RecordReader& file) {
  if (!look_ahead(file, 2)) return false;
  const std::string_view first = ahead_[0].text.titles;
  const std::string_view second = ahead_[1].text.titles;
  if (!pair_name(first, second)) return false;
  if (file.alignments() && !are_mates(*ahead_[0].flags, *ahead_[1].flags)) return false;
  if (read_name(first) == read_name(second)) return true;
  // r_1 and r_2 are single reads if r_0 or r_3 is next to them.
  return !are_of_one_series(last_title_, first) &&
         !(look_ahead(file, 3) && are_of_one_series(second, ahead_[2].text.titles));
}

void Interleaved::note_orphan(const Record& record, const RecordReader& file) {
  ++orphans_;
  std::string name(read_name(record.text.titles));
  const auto earlier = first_orphans_.find(name);
  if (earlier != first_orphans_.end() && are_mates(earlier->second, *record.flags)) {
    throw weft::Error("{}", about_record(file.file().name(), record.number, name,
                                         "its mate is not next to it; use 'samtools collate'"));
  }
  if (first_orphans_.size() < kMaxOrphansKept)
    first_orphans_.emplace(std::move(name), *record.flags);
}

}  // namespace gpualign
