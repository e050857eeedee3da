#include "align/input/fragment_source.hpp"

#include <weft/core/error.hpp>

namespace gpualign {

bool FragmentSource::next(ReadBatch& batch, std::size_t max_fragments, std::size_t max_bytes) {
  batch.reset(origins_, fragments_, shard_, read_options_);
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
    batch.close();
    batch.parse();
    throw;
  }
  batch.close();
  return count > 0;
}

}  // namespace gpualign
