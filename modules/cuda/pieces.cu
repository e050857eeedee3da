#include <weft/cuda/pieces.hpp>

namespace weft::cuda {

Pieces Pieces::cut(Stream& stream, std::span<const std::size_t> offsets, std::uint32_t longest) {
  Pieces pieces{starts_of(stream, offsets.size() - 1, [=] __device__(std::size_t item) {
    return std::max<std::uint64_t>((offsets[item + 1] - offsets[item] + longest - 1) / longest, 1);
  })};
  const std::span<const std::uint64_t> starts = pieces.starts.view();
  const std::size_t count = total_of(stream, pieces.starts);
  expect_indexable(count);
  const bool whole = count + 1 == starts.size();
  pieces.all = tabulate<SegmentPiece>(stream, count, [=] __device__(std::size_t piece) {
    const std::size_t item = whole ? piece : owner_of(starts, piece);
    const std::uint64_t begin = offsets[item] + (piece - starts[item]) * longest;
    const std::uint64_t length = std::min<std::uint64_t>(offsets[item + 1] - begin, longest);
    return SegmentPiece{begin, std::uint32_t(length), ItemIndex(item)};
  });
  const SegmentPiece* const all = pieces.all.data();
  pieces.shapes = tabulate<Shape>(
      stream, count, [=] __device__(std::size_t piece) { return Shape{all[piece].length}; });
  return pieces;
}

}  // namespace weft::cuda
