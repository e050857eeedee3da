#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "align/input/read_batch.hpp"

namespace gpualign {

/// A stream of fragments, which are single reads or pairs, from files or from memory. One thread at
/// a time may use it, and none after it has thrown.
class FragmentSource {
 public:
  virtual ~FragmentSource() = default;

  bool paired() const { return origins_.size() == 2; }

  /// After this call, `next` skips the fragments of other shards.
  void keep_to(Shard shard) { shard_ = shard; }

  /// Fills `batch` with the text of at least one fragment, or returns false at the end of the
  /// input. It stops when the batch has `max_fragments`, or when its bases, its qualities and a
  /// sixteenth of its titles reach `max_bytes`. This is the serial part of reading, and
  /// a ReadParser does the rest.
  bool next(ReadBatch& batch, std::size_t max_fragments, std::size_t max_bytes);

  /// The fraction of the input that has been read, or nullopt if its size is unknown.
  virtual std::optional<double> progress() const = 0;

 protected:
  /// Appends the next read or pair to the batch, or returns false at the end of the input.
  virtual bool append_fragment(ReadBatch& batch) = 0;

  std::vector<std::string> origins_;  ///< what messages call the source of each read of a fragment
  ReadOptions read_options_;
  std::uint64_t fragments_ = 0;  ///< read so far, in all shards

 private:
  Shard shard_;
};

}  // namespace gpualign
