// Threads run in turn, each until it must wait. The last to reach a meeting releases the others.
// This file is never instrumented for races, since all fibers share its state.
#include "emulator/block.hpp"

#include <array>
#include <bit>
#include <memory>
#include <utility>
#include <vector>

#include <weft/strategies/compaction/lane_set.hpp>

#include "emulator/fiber.hpp"

namespace weft::emulator {
namespace {

void serve();

struct Thread {
  std::unique_ptr<Fiber> fiber;  ///< kept from block to block, since it is slow to make
  bool at_barrier = false;
  std::uint32_t lanes = 0;  ///< of the warp call that it waits in
  unsigned source = 0;
  std::uint64_t offer = 0;
  Answer answer{};
  unsigned warp_calls_led = 0;
};

struct Warp {
  std::uint32_t running = 0;
  std::uint32_t waiting = 0;
};

struct Block {
  std::array<Thread, kMaxThreads> threads;
  std::array<Warp, kMaxThreads / kWarpLanes> warps;
  Place place;
  const std::function<void()>* body = nullptr;
  std::byte* shared = nullptr;
  unsigned running = 0;
  unsigned at_barrier = 0;
  unsigned votes = 0;          ///< at the barrier that is being filled
  unsigned votes_counted = 0;  ///< at the last one that was passed

  std::array<unsigned, kMaxThreads> turns{};  ///< a ring
  std::size_t turns_given = 0;
  std::size_t turns_taken = 0;

  // Addresses to tell ThreadSanitizer of an order. Barriers use two in turn, or a thread that has
  // run on to the next would seem to come before those still leaving this one.
  char start = 0;
  char end = 0;
  std::array<char, 2> barriers{};
  std::array<std::array<char, 2>, kMaxThreads> warp_barriers{};  ///< by their first thread
  unsigned barriers_passed = 0;

  Thread& self() { return threads[place.thread]; }
  Warp& own_warp() { return warps[place.thread / kWarpLanes]; }
  unsigned first_of_warp() const { return place.thread / kWarpLanes * kWarpLanes; }
  std::uint32_t own_bit() const { return 1U << place.thread % kWarpLanes; }
  void give_turn(std::size_t thread) { turns[turns_given++ % kMaxThreads] = unsigned(thread); }
};

Block block;

void release_barrier_if_complete() {
  if (block.at_barrier == 0 || block.at_barrier < block.running) return;
  block.at_barrier = 0;
  block.votes_counted = std::exchange(block.votes, 0);
  ++block.barriers_passed;
  for (unsigned i = 0; i < block.place.threads; ++i) {
    if (std::exchange(block.threads[i].at_barrier, false)) block.give_turn(i);
  }
}

/// A call is complete when every lane that it names has come to it, or ended.
void release_warp_call_if_complete(std::uint32_t lanes) {
  Warp& warp = block.own_warp();
  const std::uint32_t present = lanes & warp.running;
  if ((present & ~warp.waiting) != 0) return;
  Thread* const first = &block.threads[block.first_of_warp()];
  bool agreed = true;
  std::uint32_t votes = 0;
  for_each_lane(present, [&](std::size_t lane) {
    agreed &= first[lane].lanes == lanes;
    votes |= std::uint32_t{first[lane].offer != 0} << lane;
  });
  if (!agreed) return;
  warp.waiting &= ~present;
  ++first[std::countr_zero(lanes)].warp_calls_led;
  for_each_lane(present, [&](std::size_t lane) {
    const unsigned source = first[lane].source;
    const bool offered = (present >> source & 1) != 0;
    first[lane].answer = {offered ? first[source].offer : 0x0101'0101'0101'0101U * kPoison, votes};
    block.give_turn(block.first_of_warp() + lane);
  });
}

struct ThreadExit {};

void run_until_exit(const std::function<void()>& body) {
  try {
    body();
  } catch (const ThreadExit&) {
    return;
  }
}

void serve() {
  for (;;) {
    tell(__tsan_acquire, &block.start);
    run_until_exit(*block.body);
    tell(__tsan_release, &block.end);
    --block.running;
    block.own_warp().running &= ~block.own_bit();
    release_barrier_if_complete();
    for_each_lane(block.own_warp().waiting, [](std::size_t lane) {
      release_warp_call_if_complete(block.threads[block.first_of_warp() + lane].lanes);
    });
    block.self().fiber->yield();
  }
}

}  // namespace

bool run_block(Place where, std::span<const unsigned> order, std::size_t shared_bytes,
               const std::function<void()>& thread) {
  std::vector shared(shared_bytes, std::byte{kPoison});
  block.place = where;
  block.body = &thread;
  block.shared = shared.data();
  block.running = where.threads;
  block.at_barrier = block.votes = 0;
  block.warps = {};
  for (const unsigned number : order) {
    block.place.thread = number;
    if (!block.self().fiber) block.self().fiber = std::make_unique<Fiber>(serve);
    block.own_warp().running |= block.own_bit();
    block.give_turn(block.place.thread);
  }

  tell(__tsan_release, &block.start);
  while (block.turns_taken < block.turns_given) {
    block.place.thread = block.turns[block.turns_taken++ % kMaxThreads];
    block.self().fiber->resume();
  }
  tell(__tsan_acquire, &block.end);
  if (block.running == 0) return true;
  for (Thread& stranded : block.threads) stranded = {};
  return false;
}

void exit_thread() { throw ThreadExit{}; }

Place place() { return block.place; }
std::byte* shared_memory() { return block.shared; }

unsigned meet_block(bool vote) {
  char* const barrier = &block.barriers[block.barriers_passed % 2];
  tell(__tsan_release, barrier);
  block.self().at_barrier = true;
  ++block.at_barrier;
  block.votes += vote ? 1 : 0;
  release_barrier_if_complete();
  block.self().fiber->yield();
  tell(__tsan_acquire, barrier);
  return block.votes_counted;
}

Answer meet_warp(std::uint32_t lanes, std::uint64_t offer, unsigned source, bool orders_memory) {
  Thread& self = block.self();
  self.lanes = lanes;
  self.offer = offer;
  self.source = source;
  const unsigned first = block.first_of_warp() + std::countr_zero(lanes | block.own_bit());
  char* const barrier = &block.warp_barriers[first][block.threads[first].warp_calls_led % 2];
  if (orders_memory) tell(__tsan_release, barrier);
  block.own_warp().waiting |= block.own_bit();
  release_warp_call_if_complete(lanes);
  self.fiber->yield();
  if (orders_memory) tell(__tsan_acquire, barrier);
  return self.answer;
}

}  // namespace weft::emulator
