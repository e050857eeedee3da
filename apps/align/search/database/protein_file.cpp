#include "align/search/database/protein_file.hpp"

#include <fcntl.h>
#include <isa-l/crc.h>

#include <array>
#include <cerrno>
#include <numeric>
#include <system_error>
#include <utility>

#include <weft/core/error.hpp>

#include "align/files/paths.hpp"
#include "align/files/printable.hpp"
#include "align/input/record_reader.hpp"

namespace gpualign::search {
namespace {

constexpr std::uint64_t kProteinFileVersion = 1;

struct FileHeader {
  std::array<char, kProteinFileSignature.size()> signature;
  std::uint64_t version;
};

/// The file ends with the header of a volume that has no targets.
struct VolumeHeader {
  DatabaseSize size;
  std::uint64_t checksum;
};

std::array<std::span<const std::byte>, 4> arrays_of(const VolumeText& volume) {
  return {as_bytes(std::span(volume.indexes)), as_bytes(std::span(volume.lengths)),
          as_bytes(std::span(volume.titles)), as_bytes(std::span(volume.letters))};
}

/// It starts from the number of the volume's first target, so a missing volume is noticed too.
std::uint32_t checksum_of(const VolumeText& volume, std::uint64_t first_number) {
  auto sum = static_cast<std::uint32_t>(first_number);
  for (const std::span<const std::byte> array : arrays_of(volume))
    sum = crc32_gzip_refl(sum, reinterpret_cast<const unsigned char*>(array.data()), array.size());
  return sum;
}

/// Whether the arrays agree with one another, so that no index or length leads outside them.
bool is_consistent(const VolumeText& volume) {
  std::vector<bool> seen(volume.indexes.size());
  for (const std::uint32_t index : volume.indexes) {
    if (index >= seen.size() || seen[index]) return false;
    seen[index] = true;
  }
  return std::ranges::is_sorted(volume.lengths, std::greater()) && volume.lengths.back() > 0 &&
         std::accumulate(volume.lengths.begin(), volume.lengths.end(), std::size_t{0}) ==
             volume.letters.size() &&
         std::cmp_equal(std::ranges::count(volume.titles, '\n'), volume.lengths.size());
}

std::string_view text_of(std::span<const std::byte> bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

std::string_view text_of_header(const auto& header) {
  return text_of(as_bytes(std::span(&header, 1)));
}

}  // namespace

ProteinFileWriter::ProteinFileWriter(std::function<void(std::string_view)> write)
    : write_(std::move(write)) {
  FileHeader header{.version = kProteinFileVersion};
  std::ranges::copy(kProteinFileSignature, header.signature.begin());
  write_(text_of_header(header));
}

void ProteinFileWriter::add(const VolumeText& volume) {
  write_(text_of_header(VolumeHeader{volume.size(), checksum_of(volume, targets_)}));
  for (const std::span<const std::byte> array : arrays_of(volume)) write_(text_of(array));
  targets_ += volume.lengths.size();
}

void ProteinFileWriter::finish() { write_(text_of_header(VolumeHeader{{}, targets_})); }

bool is_protein_file(const std::string& path) { return starts_with(path, kProteinFileSignature); }

ProteinFile::ProteinFile(const std::string& path)
    : ProteinFile(Descriptor(::open(path.c_str(), O_RDONLY | O_CLOEXEC)), printable_path(path)) {}

ProteinFile::ProteinFile(Descriptor descriptor, std::string name)
    : descriptor_(std::move(descriptor)), name_(std::move(name)) {
  std::uint64_t position = 0;
  FileHeader file{};
  read_at(position, as_writable_bytes(std::span(&file, 1)));
  if (file.version != kProteinFileVersion) {
    refuse(fmt::format("its format is version {}, and this gpualign reads version {}", file.version,
                       kProteinFileVersion));
  }
  const auto end = static_cast<std::uint64_t>(::lseek(descriptor_.number(), 0, SEEK_END));
  for (std::uint64_t targets = 0;;) {
    VolumeHeader header{};
    read_at(position, as_writable_bytes(std::span(&header, 1)));
    const auto& [size, checksum] = header;
    if (size == DatabaseSize{} && checksum == targets && targets > 0 && position == end) return;
    if (size.targets == 0 || checksum > UINT32_MAX) refuse("it is damaged");
    if (std::max({size.targets, size.letters, size.title_bytes}) > end) refuse("it is cut short");
    volumes_.push_back({size, static_cast<std::uint32_t>(checksum), targets, position});
    targets += size.targets;
    position += 2 * sizeof(std::uint32_t) * size.targets + size.title_bytes + size.letters;
  }
}

VolumeText ProteinFile::read(std::size_t volume) const {
  auto [size, checksum, first_number, position] = volumes_[volume];
  VolumeText text{std::vector<std::uint32_t>(size.targets),
                  std::vector<std::uint32_t>(size.targets), std::string(size.title_bytes, ' '),
                  std::vector<std::uint8_t>(size.letters)};
  read_at(position, as_writable_bytes(std::span(text.indexes)));
  read_at(position, as_writable_bytes(std::span(text.lengths)));
  read_at(position, as_writable_bytes(std::span(text.titles)));
  read_at(position, as_writable_bytes(std::span(text.letters)));
  if (checksum != checksum_of(text, first_number) || text.size() != size || !is_consistent(text))
    refuse("it is damaged, or was changed during the search");
  return text;
}

void ProteinFile::read_at(std::uint64_t& position, std::span<std::byte> bytes) const {
  while (!bytes.empty()) {
    const ssize_t count =
        ::pread(descriptor_.number(), bytes.data(), bytes.size(), static_cast<off_t>(position));
    if (count < 0 && errno == EINTR) continue;
    if (count < 0) throw weft::Error("{}: {}", name_, std::generic_category().message(errno));
    if (count == 0) refuse("it is cut short");
    position += count;
    bytes = bytes.subspan(count);
  }
}

void ProteinFile::refuse(std::string_view cause) const {
  throw weft::Error(
      "{}: this protein database cannot be used: {}; 'gpualign index --protein' makes a new one",
      name_, cause);
}

}  // namespace gpualign::search
