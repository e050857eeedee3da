#include "align/input/read_batch.hpp"

#include <fmt/core.h>

#include <algorithm>

#include <weft/core/error.hpp>

#include "align/files/printable.hpp"
#include "align/input/letters.hpp"
#include "align/input/limits.hpp"
#include "align/input/mate_names.hpp"

namespace gpualign {
namespace {

std::string_view slice(std::string_view text, std::size_t begin, std::size_t end) {
  return text.substr(begin, end - begin);
}

std::string_view comment_in(std::string_view title) {
  return title.substr(
      std::min(title.find_first_not_of(" \t", first_word(title).size()), title.size()));
}

}  // namespace

Reads Reads::take(std::size_t count) {
  count = std::min(count, fragments());
  const std::size_t reads = paired ? 2 * count : count;
  const std::size_t letters =
      reads == all.size() ? bases.size() : all[reads].bases.data() - bases.data();
  const Reads front{all.first(reads), bases.substr(0, letters), paired, first_fragment, stride};
  *this = {all.subspan(reads), bases.substr(letters), paired, number_of(count), stride};
  return front;
}

// The batch's bases lie end to end, and so do its qualities. Each is checked in one long pass.
void ReadBatch::parse() {
  reads_.clear();
  if (ends_.empty()) return;
  const Ends last = ends_.back();
  const std::size_t bad_base =
      normalise(read_options_.alphabet, std::span(text_.bases).first(last.bases));
  const std::size_t bad_quality = find_invisible(slice(text_.qualities, 0, last.qualities));

  // Titles are padded too: a short std::string is stored inside the object, so moving the batch
  // would leave the reads' names dangling.
  text_.titles.resize(last.title + kReadPadding);
  text_.bases.resize(last.bases + kReadPadding);
  text_.qualities.resize(last.qualities + kReadPadding);

  Ends begin;
  for (const Ends& end : ends_) {
    const std::size_t index = reads_.size();
    const std::string_view title = title_of(index);
    const Read read{.name = end.record == 0 ? "" : checked_name(index),
                    .bases = slice(text_.bases, begin.bases, end.bases),
                    .qualities = slice(text_.qualities, begin.qualities, end.qualities),
                    .comment = read_options_.comments ? comment_in(title) : ""};
    if (bad_base < end.bases) {
      refuse(index, title,
             explain_bad_letter(read_options_.alphabet, read.bases, bad_base - begin.bases));
    }
    if (bad_quality < end.qualities) {
      const std::size_t offset = bad_quality - begin.qualities;
      refuse(index, title,
             fmt::format("{} at position {} is not a quality: expected '!' to '~'",
                         excerpt(read.qualities.substr(offset, 1)), offset + 1));
    }
    reads_.push_back(read);
    begin = end;
  }
}

void ReadBatch::reset(const std::vector<std::string>& origins, std::uint64_t from, Shard shard,
                      ReadOptions read_options) {
  text_.clear();
  ends_.clear();
  reads_.clear();
  file_names_ = origins;
  read_options_ = read_options;
  first_fragment_ = shard.first_from(from);
  stride_ = shard.count;
}

bool ReadBatch::append(RecordReader& file) {
  if (!file.next(text_)) return false;
  ends_.push_back(
      {text_.titles.size(), text_.bases.size(), text_.qualities.size(), file.records()});
  return true;
}

void ReadBatch::append(const RecordText& text, std::uint64_t record) {
  ends_.push_back({(text_.titles += text.titles).size(), (text_.bases += text.bases).size(),
                   (text_.qualities += text.qualities).size(), record});
}

void ReadBatch::drop_last(std::size_t records) {
  ends_.resize(ends_.size() - records);
  const Ends end = ends_.empty() ? Ends() : ends_.back();
  text_.titles.resize(end.title);
  text_.bases.resize(end.bases);
  text_.qualities.resize(end.qualities);
}

/// The batch's size, for comparison with its limit. Tags with a value for each base can make a
/// title many times as long as the bases. So titles count at a sixteenth, and a batch holds about
/// as many reads with such tags as without.
std::size_t ReadBatch::bytes() const {
  constexpr std::size_t kMaxTagBytesPerBase = 16;
  return text_.titles.size() / kMaxTagBytesPerBase + text_.bases.size() + text_.qualities.size();
}

std::string_view ReadBatch::title_of(std::size_t index) const {
  return slice(text_.titles, index == 0 ? 0 : ends_[index - 1].title, ends_[index].title);
}

/// Both mates get the name of their pair. If their names do not match, the error is reported at the
/// second mate.
std::string_view ReadBatch::name_of(std::size_t index) const {
  if (read_options_.naming == Naming::whole_for_sam && !paired())
    return first_word(title_of(index));
  const std::string_view own = read_name(title_of(index));
  const std::size_t mate = index ^ 1;
  if (!paired() || mate >= ends_.size() || ends_[mate].record == 0) return own;
  if (const auto name = pair_name(title_of(index), title_of(mate))) return *name;
  if (index < mate) return own;
  refuse(index, own,
         fmt::format("the mates are out of step: {} has {} here", file_names_[0],
                     excerpt(reads_[mate].name)));
}

std::string_view ReadBatch::checked_name(std::size_t index) const {
  const std::string_view title = title_of(index);
  if (read_options_.naming == Naming::whole && !first_word(title).empty()) return first_word(title);
  const std::string_view name = name_of(index);
  // A line of SAM that starts with '@' belongs to the header.
  if (const auto fault = name_fault(name, "@")) refuse(index, title, *fault);
  if (name.size() > kMaxReadNameLength) {
    refuse(index, title,
           fmt::format("the name has {} characters, and SAM holds at most {}", name.size(),
                       kMaxReadNameLength));
  }
  return name;
}

void ReadBatch::refuse(std::size_t index, std::string_view title, std::string_view cause) const {
  throw weft::Error("{}", about_record(file_names_[index % file_names_.size()], ends_[index].record,
                                       title, cause));
}

}  // namespace gpualign
