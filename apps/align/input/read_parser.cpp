#include "align/input/read_parser.hpp"

#include <fmt/core.h>

#include <algorithm>

#include <weft/core/error.hpp>

#include "align/files/printable.hpp"
#include "align/input/limits.hpp"
#include "align/input/mate_names.hpp"
#include "align/input/record_reader.hpp"

namespace gpualign {
namespace {

std::string_view comment_in(std::string_view title) {
  return title.substr(
      std::min(title.find_first_not_of(" \t", first_word(title).size()), title.size()));
}

[[noreturn]] void refuse_read(const RawReads& raw, std::size_t index, std::string_view title,
                              std::string_view cause) {
  const std::string& file = raw.origin->file_names[index % raw.reads_per_fragment()];
  throw weft::Error("{}", about_record(file, raw.all[index].record, title, cause));
}

/// Both mates get the name of their pair. If their names do not match, the error is reported at the
/// second mate.
std::string_view name_of_read(const RawReads& raw, std::size_t index) {
  const std::string_view title = raw.all[index].title;
  if (raw.origin->options.naming == Naming::whole_for_sam && !raw.paired())
    return first_word(title);
  const std::size_t mate = index ^ 1;
  if (!raw.paired() || mate >= raw.all.size() || raw.all[mate].is_absent()) return read_name(title);
  if (const auto name = pair_name(title, raw.all[mate].title)) return *name;
  if (index < mate) return read_name(title);
  const std::string_view other = raw.all[mate].title;
  const bool is_whole = raw.origin->options.naming == Naming::whole;
  refuse_read(raw, index, read_name(title),
              fmt::format("the mates are out of step: {} has {} here", raw.origin->file_names[0],
                          excerpt(is_whole ? first_word(other) : read_name(other))));
}

std::string_view checked_name(const RawReads& raw, std::size_t index) {
  const std::string_view title = raw.all[index].title;
  if (raw.origin->options.naming == Naming::whole && !first_word(title).empty())
    return first_word(title);
  const std::string_view name = name_of_read(raw, index);
  // A line of SAM that starts with '@' belongs to the header.
  if (const auto fault = name_fault(name, "@")) refuse_read(raw, index, title, *fault);
  if (name.size() > kMaxReadNameLength) {
    refuse_read(raw, index, title,
                fmt::format("the name has {} characters, and SAM holds at most {}", name.size(),
                            kMaxReadNameLength));
  }
  return name;
}

}  // namespace

// The bases are laid end to end, and checked in one long pass.
Reads ReadParser::parse(const RawReads& raw) {
  const ReadOptions& options = raw.origin->options;
  bases_.clear();
  bases_.reserve(raw.work() + kReadPadding);
  for (const RawRead& read : raw.all) bases_ += read.bases;
  const std::size_t bad_base = normalise(options.alphabet, bases_);
  const std::string_view bases = bases_;
  bases_.append(kReadPadding, '\0');

  reads_.clear();
  for (std::size_t index = 0, begin = 0; index < raw.all.size(); ++index) {
    const RawRead& text = raw.all[index];
    const Read read{.name = text.is_absent() ? "" : checked_name(raw, index),
                    .bases = bases.substr(begin, text.bases.size()),
                    .qualities = text.qualities,
                    .comment = options.comments ? comment_in(text.title) : ""};
    if (bad_base < begin + read.bases.size()) {
      refuse_read(raw, index, text.title,
                  explain_bad_letter(options.alphabet, read.bases, bad_base - begin));
    }
    if (const std::size_t bad = find_invisible(read.qualities); bad < read.qualities.size()) {
      refuse_read(raw, index, text.title,
                  fmt::format("{} at position {} is not a quality: expected '!' to '~'",
                              excerpt(read.qualities.substr(bad, 1)), bad + 1));
    }
    reads_.push_back(read);
    begin += read.bases.size();
  }
  return {reads_, bases, raw.paired(), raw.first_fragment, raw.stride};
}

}  // namespace gpualign
