#include "align/output/sorting/run_file.hpp"

#include <isa-l/igzip_lib.h>

#include <algorithm>
#include <cstring>
#include <memory>
#include <tuple>

#include <weft/core/error.hpp>
#include <weft/pipeline/stream.hpp>

namespace gpualign {
namespace {

constexpr std::size_t kBlockBytes = std::size_t{128} << 10;

struct BlockHeader {
  std::uint32_t compressed_bytes;
  std::uint32_t bytes;
};

struct ItemHeader {
  std::uint64_t key;
  std::uint64_t number;
  std::uint64_t bytes;
};

std::uint8_t* bytes_at(std::string& text, std::size_t offset = 0) {
  return reinterpret_cast<std::uint8_t*>(&text[offset]);
}

struct Block {
  std::string items;
  std::string compressed;  ///< with its header
};

/// One thread's memory for ISA-L's quickest compression that adapts to the data.
struct BlockCompressor {
  isal_zstream stream{};
  std::string tables = std::string(ISAL_DEF_LVL1_DEFAULT, '\0');

  void operator()(Block& block) {
    constexpr std::size_t kMaxGrowth = 1024;
    block.compressed.resize(sizeof(BlockHeader) + block.items.size() * 9 / 8 + kMaxGrowth);
    isal_deflate_stateless_init(&stream);
    stream.level = 1;
    stream.level_buf = bytes_at(tables);
    stream.level_buf_size = ISAL_DEF_LVL1_DEFAULT;
    stream.gzip_flag = IGZIP_GZIP_NO_HDR;  // with a checksum
    stream.next_in = bytes_at(block.items);
    stream.avail_in = static_cast<std::uint32_t>(block.items.size());
    stream.next_out = bytes_at(block.compressed, sizeof(BlockHeader));
    stream.avail_out = static_cast<std::uint32_t>(block.compressed.size() - sizeof(BlockHeader));
    if (isal_deflate_stateless(&stream) != COMP_OK)
      throw weft::Error("ISA-L cannot compress a run");
    const BlockHeader header{stream.total_out, stream.total_in};
    std::memcpy(block.compressed.data(), &header, sizeof header);
    block.compressed.resize(sizeof header + header.compressed_bytes);
  }
};

/// Reads the block at `position` into `items`, and moves `position` past it.
void read_block(const ScratchFile& file, std::uint64_t& position, std::string& items) {
  BlockHeader header{};
  std::memcpy(&header, file.read(position, sizeof header).data(), sizeof header);
  std::string compressed = file.read(position + sizeof header, header.compressed_bytes);
  position += sizeof header + compressed.size();
  items.resize(header.bytes);
  const auto state = std::make_unique_for_overwrite<inflate_state>();
  isal_inflate_init(state.get());
  state->crc_flag = ISAL_GZIP_NO_HDR_VER;
  state->next_in = bytes_at(compressed);
  state->avail_in = header.compressed_bytes;
  state->next_out = bytes_at(items);
  state->avail_out = header.bytes;
  if (isal_inflate_stateless(state.get()) != ISAL_DECOMP_OK || state->avail_out != 0)
    throw weft::Error("a temporary file of sorted records was damaged");
}

constexpr auto kOrderOfRuns = [](const auto* run) {
  return std::tie(run->item.key, run->item.number);
};

}  // namespace

void RunFile::add_run(std::size_t count, const std::function<SortedItem(std::size_t)>& item_at) {
  std::size_t next = 0;
  const auto fill = [&](Block& block) {
    for (block.items.clear(); next < count && block.items.size() < kBlockBytes; ++next) {
      const auto [key, number, bytes] = item_at(next);
      const ItemHeader header{key, number, bytes.size()};
      block.items.append(reinterpret_cast<const char*>(&header), sizeof header).append(bytes);
    }
    return !block.items.empty();
  };
  const auto write = [&](const Block& block) {
    file_.append(block.compressed);
    file_bytes_ += block.compressed.size();
  };
  const std::uint64_t start = file_bytes_;
  // While it waits, this thread must not take up a batch of the stream that it is writing for.
  tbb::this_task_arena::isolate([&] {
    weft::stream<Block>(fill, [] { return std::make_unique<BlockCompressor>(); }, write);
  });
  runs_.push_back({start, file_bytes_});
}

void RunFile::start_merging() {
  for (Run& run : runs_) advance(run);
}

std::optional<SortedItem> RunFile::next() {
  if (latest_ != nullptr) advance(*std::exchange(latest_, nullptr));
  if (heap_.empty()) return std::nullopt;
  std::ranges::pop_heap(heap_, std::greater(), kOrderOfRuns);
  latest_ = heap_.back();
  heap_.pop_back();
  return latest_->item;
}

void RunFile::advance(Run& run) {
  if (run.unread.empty()) {
    if (run.position == run.end) return;
    read_block(file_, run.position, run.block);
    run.unread = run.block;
  }
  ItemHeader header{};
  std::memcpy(&header, run.unread.data(), sizeof header);
  run.item = {header.key, header.number, run.unread.substr(sizeof header, header.bytes)};
  run.unread.remove_prefix(sizeof header + header.bytes);
  heap_.push_back(&run);
  std::ranges::push_heap(heap_, std::greater(), kOrderOfRuns);
}

}  // namespace gpualign
