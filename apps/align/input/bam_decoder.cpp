#include "align/input/bam_decoder.hpp"

#include <cstdint>
#include <cstring>

#include <weft/core/error.hpp>

#include "align/input/limits.hpp"

namespace gpualign {
namespace {

// The offsets of a record's fields.
constexpr std::size_t kNameBytesAt = 12;
constexpr std::size_t kCigarRunsAt = 16;
constexpr std::size_t kFlagsAt = 18;
constexpr std::size_t kLengthAt = 20;
constexpr std::size_t kNameAt = 36;

template <class T>
std::size_t number_at(std::string_view bytes, std::size_t offset) {
  T number = 0;
  std::memcpy(&number, &bytes[offset], sizeof number);
  return number;
}

void append_bytes(LineReader& file, std::size_t count, std::string& bytes) {
  while (count > 0) {
    const std::string_view more = file.ahead().substr(0, count);
    if (more.empty()) throw weft::Error("{}: the BAM data is cut short", file.file().name());
    bytes += more;
    file.skip(more.size());
    count -= more.size();
  }
}

std::size_t read_count(LineReader& file, std::size_t max_count) {
  std::string bytes;
  append_bytes(file, sizeof(std::uint32_t), bytes);
  const std::size_t count = number_at<std::uint32_t>(bytes, 0);
  if (count > max_count) {
    throw weft::Error("{}: the BAM data is damaged, or has a part of over {} bytes",
                      file.file().name(), max_count);
  }
  return count;
}

}  // namespace

BamDecoder::BamDecoder(LineReader& file, std::size_t max_bases) : max_bases_(max_bases) {
  file.skip(kSignature.size());
  append_bytes(file, read_count(file, kMaxHeaderBytes), header_);
  for (std::size_t left = read_count(file, kMaxHeaderBytes); left > 0; --left) {
    std::string name;
    append_bytes(file, read_count(file, kMaxTitleLength), name);
    contigs_.push_back({name.substr(0, name.find('\0')), read_count(file, UINT32_MAX)});
  }
}

std::optional<ReadFields> BamDecoder::next(LineReader& file) {
  if (!file.peek()) return std::nullopt;
  const auto count =
      static_cast<std::uint32_t>(read_count(file, kMaxRecordBytesPerBase * max_bases_));
  record_.assign(reinterpret_cast<const char*>(&count), sizeof count);
  append_bytes(file, count, record_);

  const std::string_view record = record_;
  const auto expect = [&](bool is_sound) {
    if (!is_sound) throw weft::Error("{}: the BAM data is damaged", file.file().name());
  };
  expect(record.size() > kNameAt);
  const std::size_t length = number_at<std::uint32_t>(record, kLengthAt);
  const std::size_t cigar_at = kNameAt + number_at<std::uint8_t>(record, kNameBytesAt);
  const std::size_t bases_at =
      cigar_at + sizeof(std::uint32_t) * number_at<std::uint16_t>(record, kCigarRunsAt);
  const std::size_t qualities_at = bases_at + (length + 1) / 2;
  expect(qualities_at + length <= record.size() && cigar_at > kNameAt &&
         record[cigar_at - 1] == '\0');
  return ReadFields{.name = &record[kNameAt],
                    .flags = number_at<std::uint16_t>(record, kFlagsAt),
                    .cigar = record.substr(cigar_at, bases_at - cigar_at),
                    .bases = record.substr(bases_at, qualities_at - bases_at),
                    .qualities = record.substr(qualities_at, length),
                    .tags = record.substr(qualities_at + length)};
}

}  // namespace gpualign
