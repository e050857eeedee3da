// Saves and loads protein databases. docs/formats.md gives their format.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "align/files/descriptor.hpp"
#include "align/search/database/volume_text.hpp"

namespace gpualign::search {

/// Writes the file from start to end, so that it needs the memory of only one volume.
class ProteinFileWriter {
 public:
  explicit ProteinFileWriter(std::function<void(std::string_view)> write);

  void add(const VolumeText& volume);

  /// Call it after the last volume.
  void finish();

 private:
  std::function<void(std::string_view)> write_;
  std::uint64_t targets_ = 0;
};

/// Whether the file starts with the signature of a protein database. Returns false for a pipe,
/// without reading from it.
bool is_protein_file(const std::string& path);

class ProteinFile {
 public:
  /// Reads only the volumes' headers. Throws if the file is cut short or of a later version.
  explicit ProteinFile(const std::string& path);
  ProteinFile(Descriptor descriptor, std::string name);

  std::size_t volumes() const { return volumes_.size(); }
  const DatabaseSize& size_of(std::size_t volume) const { return volumes_[volume].size; }

  /// Throws if the volume is damaged, or has changed since the file was opened. Several threads may
  /// call it at once.
  VolumeText read(std::size_t volume) const;

 private:
  struct Entry {
    DatabaseSize size;
    std::uint32_t checksum;
    std::uint64_t first_number;
    std::uint64_t position;  ///< of its arrays
  };

  /// Fills `bytes` from the file, and moves `position` past them.
  void read_at(std::uint64_t& position, std::span<std::byte> bytes) const;
  [[noreturn]] void refuse(std::string_view cause) const;

  Descriptor descriptor_;
  std::string name_;
  std::vector<Entry> volumes_;
};

}  // namespace gpualign::search
