#include "align/index/index_file.hpp"

#include <isa-l/crc.h>
#include <oneapi/tbb/parallel_for.h>

#include <array>
#include <cstring>
#include <sstream>

#include <weft/core/error.hpp>

#include "align/files/paths.hpp"
#include "align/files/printable.hpp"

namespace gpualign {
namespace {

/// Version 1 has the same layout, but its seeds are computed differently and it has no ALT contigs
/// or descriptions.
constexpr std::uint32_t kIndexVersion = 2;
/// In order: contigs, runs of ambiguous letters, bases, and the seed index's starts and entries.
constexpr std::size_t kSections = 5;
constexpr std::string_view kAltMark = " ALT";

struct IndexHeader {
  std::array<char, kIndexSignature.size()> signature;
  std::uint32_t version;
  std::uint32_t checksum;
  std::array<std::uint64_t, kSections> bytes;
};

using Sections = std::array<std::string_view, kSections>;
using SavedRun = std::array<std::int64_t, 3>;

constexpr std::size_t padding_after(std::size_t bytes) { return 64 - bytes % 64; }

std::string_view bytes_of(const auto& values) {
  return {reinterpret_cast<const char*>(std::data(values)), std::size(values) * sizeof(values[0])};
}

std::uint32_t checksum_of(const IndexHeader& header, const Sections& sections) {
  constexpr std::size_t kChunk = 16 << 20;
  std::vector<std::string_view> chunks{bytes_of(header.bytes)};
  for (const std::string_view section : sections) {
    for (std::size_t at = 0; at < section.size(); at += kChunk)
      chunks.push_back(section.substr(at, kChunk));
  }
  const auto crc = [](std::string_view bytes) {
    return crc32_gzip_refl(0, reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size());
  };
  std::vector<std::uint32_t> sums(chunks.size());
  tbb::parallel_for(std::size_t{0}, chunks.size(),
                    [&](std::size_t i) { sums[i] = crc(chunks[i]); });
  // The checksum covers the version too. Version 1 adds nothing to it.
  return crc(bytes_of(sums)) + (header.version - 1);
}

IndexHeader header_in(std::string_view file) {
  IndexHeader header{};
  if (file.size() < sizeof header) throw weft::Error("it is cut short");
  std::memcpy(&header, file.data(), sizeof header);
  if (header.version < 1 || header.version > kIndexVersion) {
    throw weft::Error("its format is version {}, and this gpualign reads versions 1 to {}",
                      header.version, kIndexVersion);
  }
  return header;
}

Sections sections_in(std::string_view file) {
  const IndexHeader header = header_in(file);
  bool padded_with_zeros = true;
  const auto take = [&](std::size_t bytes) {
    if (bytes >= file.size() || padding_after(bytes) > file.size() - bytes)
      throw weft::Error("it is cut short");
    const std::string_view part = file.substr(0, bytes);
    padded_with_zeros &=
        file.substr(bytes, padding_after(bytes)).find_first_not_of('\0') == std::string_view::npos;
    file.remove_prefix(bytes + padding_after(bytes));
    return part;
  };
  take(sizeof header);
  Sections sections;
  for (std::size_t i = 0; i < kSections; ++i) sections[i] = take(header.bytes[i]);
  if (!file.empty() || !padded_with_zeros || header.checksum != checksum_of(header, sections))
    throw weft::Error("it is damaged");
  return sections;
}

Reference reference_in(const Sections& sections) {
  std::vector<Contig> contigs;
  std::istringstream lines{std::string(sections[0])};
  Position end = 0;
  std::string name;
  std::string rest;
  for (std::int32_t length = 0; lines >> name >> length && length > 0;) {
    end += Reference::kSpacer + length;
    std::getline(lines, rest);
    const std::size_t tab = rest.find('\t');
    contigs.push_back({name,
                       {end - length, end},
                       rest.starts_with(kAltMark),
                       tab == std::string::npos ? "" : rest.substr(tab + 1)});
  }
  if (contigs.empty()) throw weft::Error("it has no contigs");

  std::vector<AmbiguousRun> runs(sections[1].size() / sizeof(SavedRun));
  for (std::size_t i = 0; i < runs.size(); ++i) {
    SavedRun run{};
    std::memcpy(&run, &sections[1][i * sizeof run], sizeof run);
    runs[i] = {{run[0], run[1]}, static_cast<char>(run[2])};
  }
  return {std::move(contigs),
          {reinterpret_cast<const std::uint8_t*>(sections[2].data()), sections[2].size()},
          std::move(runs)};
}

/// The contents of an index file. `seeds` is nullopt if the file is of an earlier version.
struct Saved {
  Reference reference;
  std::optional<SeedIndex> seeds;
};

Saved contents_of(const MappedFile& mapped) {
  const std::string_view file = mapped.bytes();
  const std::shared_ptr<void>& memory = mapped.memory();
  const Sections sections = sections_in(file);
  const auto offset_of = [&](std::size_t section) {
    return static_cast<std::size_t>(sections[section].data() - file.data());
  };
  Reference reference = reference_in(sections);
  if (header_in(file).version < kIndexVersion) return {std::move(reference)};
  ::madvise(memory.get(), offset_of(3), MADV_DONTNEED);  // the sections that were copied
  SeedIndex seeds(reference, {memory, offset_of(3), sections[3].size() / sizeof(std::uint32_t)},
                  {memory, offset_of(4), sections[4].size() / sizeof(std::uint64_t)});
  return {std::move(reference), std::move(seeds)};
}

Saved open_index(const std::string& path, const MappedFile& file) {
  try {
    Saved saved = contents_of(file);
    file.expect_unchanged();
    return saved;
  } catch (const weft::Error& error) {
    file.expect_unchanged();
    throw weft::Error("{}: this index cannot be used: {}; 'gpualign index' makes a new one",
                      printable_path(path), error.what());
  }
}

}  // namespace

void save_index(const Database& database, OutputFile& output) {
  const Reference& reference = database.reference;
  std::string contigs;
  for (const auto& [name, span, alt, description] : reference.contigs()) {
    contigs += fmt::format("{} {}{}{}{}\n", name, span.length(), alt ? kAltMark : "",
                           description.empty() ? "" : "\t", description);
  }
  std::vector<SavedRun> runs;
  for (const auto& [span, letter] : reference.ambiguous())
    runs.push_back({span.begin, span.end, letter});
  const Sections sections{contigs, bytes_of(runs), bytes_of(reference.bases().bytes()),
                          bytes_of(database.seeds->starts()), bytes_of(database.seeds->entries())};

  IndexHeader header{.version = kIndexVersion};
  std::ranges::copy(kIndexSignature, header.signature.begin());
  std::ranges::transform(sections, header.bytes.begin(), &std::string_view::size);
  header.checksum = checksum_of(header, sections);
  const auto put = [&](std::string_view part) {
    output.write(part);
    output.write(std::string(padding_after(part.size()), '\0'));
  };
  put(bytes_of(std::span(&header, 1)));
  std::ranges::for_each(sections, put);
  database.expect_unchanged();
}

bool is_index_file(const std::string& path) { return starts_with(path, kIndexSignature); }

Database load_index(const std::string& path, const Warn& warn) {
  const auto file = std::make_shared<const MappedFile>(path);
  auto [reference, seeds] = open_index(path, *file);
  if (seeds) return {std::move(reference), std::move(*seeds), file};
  warn(
      fmt::format("{0}: this index is of version 1, so its seeds are built again at each run; "
                  "'gpualign index {0} -o NEW.gix' saves them",
                  printable_path(path)));
  // `false` means not exhaustive, so the constructor builds the seeds.
  return {std::move(reference), false};
}

Reference load_saved_reference(const std::string& path) {
  return open_index(path, MappedFile(path)).reference;
}

}  // namespace gpualign
