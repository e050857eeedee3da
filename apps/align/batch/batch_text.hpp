#pragma once

#include <span>
#include <string>
#include <vector>

#include "align/batch/read_text.hpp"
#include "align/input/raw_reads.hpp"
#include "align/input/reads.hpp"

namespace gpualign {

/// The text of a batch in a few large pieces, which can be sent to a GPU as they are. Framed
/// records stay where they were read, with a piece for each chunk of a file. All others are copied
/// to one more piece.
class BatchText {
 public:
  bool empty() const { return places_.empty(); }
  void clear();

  /// The reads must outlive any use of the text.
  void assign(const RawReads& reads);

  /// Copies only the names and the qualities.
  void assign(std::span<const Read> reads);

  /// Returns the view in the memory of a stage's device: see weft::HostMemory.
  template <class Memory>
  RawText view_in(Memory& memory, std::span<const Position> starts) {
    addresses_.assign(1, memory.per_batch(std::span<const char>(copies_)).data());
    for (const std::span<const char> piece : framed_)
      addresses_.push_back(memory.per_batch(piece).data());
    return {memory.read(std::span<const char* const>(addresses_)),
            memory.per_batch(std::span<const TextPlace>(places_)), memory.per_batch(starts)};
  }

 private:
  void add_copy(const RawRead& read);

  std::string copies_;                         ///< piece 0
  std::vector<std::span<const char>> framed_;  ///< the other pieces
  std::vector<TextPlace> places_;
  std::vector<const char*> addresses_;  ///< of the pieces, on the device of the latest view
};

}  // namespace gpualign
