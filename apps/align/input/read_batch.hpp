#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "align/input/read_parser.hpp"
#include "align/input/record_reader.hpp"
#include "align/input/shard.hpp"

namespace gpualign {

/// Consecutive fragments of a FragmentSource. A record that was framed stays in the chunk of its
/// file's text, which the batch then shares, and any other is copied. A batch that is reused
/// allocates nothing once its buffers have grown. Its reads stay valid, also across a move, until
/// it is filled again.
class ReadBatch {
 public:
  ReadBatch() = default;
  ReadBatch(ReadBatch&&) = default;
  ReadBatch& operator=(ReadBatch&&) = default;

  /// The fragments before they are parsed. The view does not survive a move of the batch.
  RawReads raw() const { return {records_, &origin_, first_fragment_, stride_}; }

  /// Throws at the first faulty record. It does not touch the source, so batches can be parsed in
  /// parallel.
  void parse() { parsed_ = parser_.parse(raw()); }

  /// The result of parse().
  const Reads& view() const { return parsed_; }
  std::span<const Read> reads() const { return parsed_.all; }

  /// Drops the reads, and lets go of their files' text.
  void clear();

  // A FragmentSource fills the batch with these.

  /// `origins` names the file of each read of a fragment. `from` is the next fragment's number.
  void reset(const std::vector<std::string>& origins, std::uint64_t from, Shard shard,
             ReadOptions read_options);
  /// Appends the file's next record, or returns false at its end.
  bool append(RecordReader& file);
  /// `record` is its number in its file, from 1, or 0 for an absent mate.
  void append(const RecordText& text, std::uint64_t record);
  void drop_last(std::size_t records = 1);
  std::size_t bytes() const;
  /// Call it after the last record.
  void close();

 private:
  /// Where a copied record's fields end in `copied_`. They begin where those of the one before end.
  struct Copy {
    std::size_t index = 0;  ///< in `records_`
    std::size_t title = 0;
    std::size_t bases = 0;
    std::size_t qualities = 0;
  };

  void add_copy(std::uint64_t record);
  void share(const std::shared_ptr<TextChunk>& chunk);

  std::vector<RawRead> records_;  ///< the fields of copied records are set by `close`
  std::vector<std::shared_ptr<const TextChunk>> chunks_;
  std::size_t framed_titles_ = 0;   ///< in bytes
  std::size_t framed_letters_ = 0;  ///< the bytes of bases and qualities
  RecordText copied_;
  std::vector<Copy> copies_;

  ReadOrigin origin_;
  std::uint64_t first_fragment_ = 0;
  std::uint32_t stride_ = 1;
  ReadParser parser_;
  Reads parsed_;
};

}  // namespace gpualign
