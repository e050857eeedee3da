#include "align/input/read_source.hpp"

#include <fmt/core.h>

#include <utility>
#include <weft/core/error.hpp>

namespace gpualign {

ReadSource::ReadSource(const std::string& reads, const std::optional<std::string>& mates,
                       std::size_t buffer_bytes, ReadOptions read_options, std::size_t longest_read)
    : expects_pairs_(read_options.interleaved && !read_options.pairs_are_optional) {
  if (read_options.interleaved && mates)
    throw weft::Error("-p takes one file, which has both mates");
  if (reads == "-" && mates == "-") {
    throw weft::Error("standard input: cannot supply both the reads and their mates");
  }
  // Both files are opened before either is read, as one program may be feeding two pipes.
  std::vector<InputFile> opened;
  opened.emplace_back(reads);
  if (mates) {
    opened.emplace_back(*mates);
    InputFile::read_together(opened[0], opened[1]);
  }
  // bcl2fastq is reported to leave out BGZF's end block.
  for (InputFile& file : opened)
    files_.emplace_back(std::move(file), longest_read, buffer_bytes).allow_missing_end_block();
  read_options_ = files_[0].alignments()
                      ? ReadOptions{!mates, true, read_options.alphabet, read_options.naming}
                      : read_options;
  origins_ = {files_.front().file().name()};
  if (mates || read_options_.interleaved) origins_.push_back(files_.back().file().name());
}

void ReadSource::set_cram_reference(const GiveReference& give) {
  for (const RecordReader& file : files_) {
    if (file.alignments()) file.alignments()->decoder().set_reference(give);
  }
}

bool ReadSource::append_fragment(ReadBatch& batch) {
  if (read_options_.interleaved) return append_interleaved(batch);
  const bool has_read = batch.append(files_[0]);
  if (!paired() || batch.append(files_[1]) == has_read) return has_read;
  const RecordReader& shorter = files_[has_read ? 1 : 0];
  const RecordReader& longer = files_[has_read ? 0 : 1];
  batch.drop_last();
  throw weft::Error("{}: record {} is missing: the file is shorter than its mate file, {}",
                    shorter.file().name(), longer.records(), longer.file().name());
}

bool ReadSource::append_interleaved(ReadBatch& batch) {
  const std::span<const Interleaved::Record> records = interleaved_.next(files_[0]);
  for (const Interleaved::Record& record : records) batch.append(record.text, record.number);
  if (records.size() == 1) batch.append({}, 0);
  return !records.empty();
}

std::vector<std::string> ReadSource::warnings() const {
  std::vector<std::string> warnings;
  for (const RecordReader& records : files_) {
    if (!records.file().lacks_end_block()) continue;
    warnings.push_back(fmt::format(
        "{}: BGZF's end block is missing, so the file may be cut short; its {} reads are whole",
        records.file().name(), records.records()));
  }
  const std::string& name = files_[0].file().name();
  if (interleaved_.orphans() > 0) {
    warnings.push_back(
        fmt::format("{}: reads that are flagged as paired, but have no mate beside them, were "
                    "taken as single: {}",
                    name, interleaved_.orphans()));
  }
  if (expects_pairs_ && fragments_ > 0 && interleaved_.pairs() == 0) {
    warnings.push_back(
        fmt::format("{}: -p found no pair, so all reads were taken as single; mates must be "
                    "neighbours with matching names",
                    name));
  }
  return warnings;
}

}  // namespace gpualign
