#include <weft/cuda/primitives.hpp>

#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_scan.cuh>

#include <weft/cuda/check.hpp>

namespace weft::cuda {
namespace {

/// CUB is called twice: first to learn what scratch memory it needs.
template <class Call>
void with_scratch(Stream& stream, std::string_view action, Call call) {
  std::size_t bytes = 0;
  stream.gpu().select();
  check(call(nullptr, bytes), action);
  const Array<std::byte> scratch = stream.allocate<std::byte>(bytes);
  check(call(scratch.data(), bytes), action);
}

}  // namespace

void exclusive_sum(Stream& stream, std::span<std::uint64_t> values) {
  with_scratch(stream, "sum", [&](void* scratch, std::size_t& bytes) {
    return cub::DeviceScan::ExclusiveSum(scratch, bytes, values.data(), values.size(),
                                         stream.handle());
  });
  stream.count_launches(2);  // one clears the tiles' state, and one sums
}

KeyedItems sorted(Stream& stream, const KeyedItems& unsorted, int key_bits) {
  const std::size_t count = unsorted.keys.size();
  KeyedItems result{stream.allocate<std::uint64_t>(count), stream.allocate<ItemIndex>(count)};
  with_scratch(stream, "sort", [&](void* scratch, std::size_t& bytes) {
    return cub::DeviceRadixSort::SortPairs(scratch, bytes, unsorted.keys.data(), result.keys.data(),
                                           unsorted.items.data(), result.items.data(), count, 0,
                                           key_bits, stream.handle());
  });
  stream.count_launches(2 + (key_bits + 7) / 8);  // a histogram, its sums, and one for each byte
  return result;
}

}  // namespace weft::cuda
