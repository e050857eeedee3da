// What the stages that parse a batch tell each other and the host.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>

#include <weft/pipeline/columns.hpp>

#include "align/batch/parsed_columns.hpp"

namespace gpualign::parsing {

/// The kernels, which take and emit ReadIndexes. The first must get all the reads of a batch in one
/// firing, and pass them to the second. The shipped designs do not name them: a Mapper adds them.
inline constexpr const char* kParseKernel = "parse_reads";
inline constexpr const char* kMarkKernel = "mark_ambiguous";

/// The batch's bases lie end to end, in words. A section is a fixed number of words.
inline constexpr std::size_t kBasesPerWord = 32;
inline constexpr std::size_t kWordsPerSection = 256;
inline constexpr std::size_t kBasesPerSection = kBasesPerWord * kWordsPerSection;

/// A batch has room for an ambiguous run in this many words, and so for an N in every short read.
inline constexpr std::size_t kWordsPerRun = 4;

/// Of a word or a section. No run goes beyond its word.
struct Summary {
  std::uint16_t runs = 0;
  bool is_faulty = false;  ///< a base or a quality is not valid
};

struct Sections : weft::Buffer<Summary, "sections"> {};

/// For each word, a bit for each of its bases that is ambiguous.
struct AmbiguousBits : DeviceBuffer<std::uint32_t, "ambiguous_bits"> {};

/// For each read, whether its name is faulty, or differs from its mate's by more than /1 and /2.
struct UnusualNames : weft::Buffer<bool, "unusual_names"> {};

/// Whether the stages gave what the host's parser would. If not, the batch's results are void.
inline bool has_succeeded(weft::ColumnStore& columns) {
  const weft::HostMemory<weft::Uses<weft::Reads<Sections>, weft::Reads<UnusualNames>>> memory(
      columns);
  const std::span sections = memory.column(Sections{});
  std::size_t runs = 0;
  for (const Summary& section : sections) {
    if (section.is_faulty) return false;
    runs += section.runs;
  }
  const std::span names = memory.column(UnusualNames{});
  return runs <= sections.size() * kWordsPerSection / kWordsPerRun &&
         std::find(names.begin(), names.end(), true) == names.end();
}

}  // namespace gpualign::parsing
