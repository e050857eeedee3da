#include "align/io/read_source.hpp"

#include <utility>
#include <weft/core/error.hpp>

namespace gpualign {

ReadSource::ReadSource(const std::string& reads, const std::optional<std::string>& mates,
                       std::size_t buffer_bytes, ReadManner manner)
    : manner_(manner) {
  if (manner.interleaved && mates) throw weft::Error("-p takes one file, which has both mates");
  if (reads == "-" && mates == "-") {
    throw weft::Error("standard input: cannot supply both the reads and their mates");
  }
  // Both files are opened before either is read, as one program may be feeding two pipes.
  std::vector<InputFile> opened;
  opened.emplace_back(reads);
  if (mates) opened.emplace_back(*mates);
  for (InputFile& file : opened) files_.emplace_back(std::move(file), kMaxReadLength, buffer_bytes);
  if (files_[0].bam()) manner_ = {!mates, true, manner.alphabet};
}

bool ReadSource::next(ReadBatch& batch, std::size_t max_fragments, std::size_t max_bytes) {
  batch.reset(files_, fragments_, shard_, manner_);
  std::size_t count = 0;
  try {
    while (append_fragment(batch)) {
      if (!shard_.holds(fragments_++)) {
        batch.drop_last(paired() ? 2 : 1);
      } else if (++count >= max_fragments || batch.bytes() >= max_bytes) {
        break;
      }
    }
  } catch (const weft::Error&) {
    // An earlier fault is the likelier cause: a dropped mate also makes its file end early.
    batch.parse();
    throw;
  }
  return count > 0;
}

bool ReadSource::append_fragment(ReadBatch& batch) {
  if (manner_.interleaved) return append_interleaved(batch);
  const bool has_read = batch.append(files_[0]);
  if (!paired() || batch.append(files_[1]) == has_read) return has_read;
  const RecordReader& shorter = files_[has_read ? 1 : 0];
  const RecordReader& longer = files_[has_read ? 0 : 1];
  batch.drop_last();
  throw weft::Error("{}: record {} is missing: the file is shorter than its mate file, {}",
                    shorter.file().name(), longer.records(), longer.file().name());
}

bool ReadSource::append_interleaved(ReadBatch& batch) {
  if (waiting_) {
    batch.append(*waiting_, files_[0].records());
  } else if (!batch.append(files_[0])) {
    return false;
  }
  const bool has_more = batch.append(files_[0]);
  waiting_ = has_more ? batch.take_stranger() : std::nullopt;
  if (!has_more || waiting_) batch.append({}, 0);
  return true;
}

}  // namespace gpualign
