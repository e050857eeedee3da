#include "emulator/memory.hpp"

#include <sys/mman.h>

#include <iterator>

#include "emulator/machine.hpp"
#include "emulator/sanitizers.hpp"

namespace weft::emulator {
namespace {

/// An allocation has this much on each side, which AddressSanitizer guards.
constexpr std::size_t kMargin = 256;

}  // namespace

void* Memory::allocate(int owner, std::size_t bytes) {
  if (owner != kHost && bytes > (machine().megabytes << 20) - used_by(owner)) return nullptr;
  const std::size_t mapped = bytes + 2 * kMargin;
  void* const pages = ::mmap(nullptr, mapped, PROT_READ | PROT_WRITE,
                             MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (pages == MAP_FAILED) return nullptr;
  std::byte* const start = static_cast<std::byte*>(pages) + kMargin;
  tell(__asan_poison_memory_region, pages, owner == kHost ? kMargin : kMargin + bytes);
  tell(__asan_poison_memory_region, start + bytes, kMargin);
  if (owner != kHost) ::mprotect(pages, mapped, PROT_NONE);
  allocations_[start] = {owner, bytes};
  return start;
}

void Memory::free(void* memory) {
  const auto allocation = allocations_.extract(static_cast<std::byte*>(memory));
  const std::size_t mapped = allocation.mapped().bytes + 2 * kMargin;
  tell(__asan_unpoison_memory_region, allocation.key() - kMargin, mapped);
  ::munmap(allocation.key() - kMargin, mapped);
}

std::size_t Memory::used_by(int owner) const {
  std::size_t used = 0;
  for (const auto& [start, allocation] : allocations_) {
    if (allocation.owner == owner) used += allocation.bytes;
  }
  return used;
}

bool Memory::begin_array(void* start, std::size_t bytes) {
  auto* const begin = static_cast<std::byte*>(start);
  const std::optional<int> owner = owner_in(allocations_, begin, bytes);
  const auto next = arrays_.lower_bound(begin);
  if (!owner || owner_in(arrays_, begin, 1) ||
      (next != arrays_.end() && next->first < begin + bytes))
    return false;
  arrays_[begin] = {*owner, bytes};
  return true;
}

std::size_t Memory::end_array(void* start) {
  const auto array = arrays_.extract(static_cast<std::byte*>(start));
  return array ? array.mapped().bytes : 0;
}

std::optional<int> Memory::owner_of(const void* address) const {
  return owner_in(allocations_, address, 0);
}

bool Memory::holds(int owner, const void* start, std::size_t bytes) const {
  return owner_in(owner == kHost ? allocations_ : arrays_, start, bytes) == owner;
}

std::optional<int> Memory::owner_in(const Ranges& ranges, const void* address, std::size_t bytes) {
  const auto* begin = static_cast<const std::byte*>(address);
  const auto after = ranges.upper_bound(begin);
  if (after == ranges.begin()) return std::nullopt;
  const auto& [start, allocation] = *std::prev(after);
  if (begin + bytes > start + allocation.bytes) return std::nullopt;
  return allocation.owner;
}

void Memory::expose(int gpu, bool exposed) const {
  for (const auto& [start, allocation] : allocations_) {
    if (allocation.owner != gpu) continue;
    ::mprotect(start - kMargin, allocation.bytes + 2 * kMargin,
               exposed ? PROT_READ | PROT_WRITE : PROT_NONE);
  }
}

}  // namespace weft::emulator
