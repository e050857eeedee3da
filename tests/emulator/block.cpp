// Threads run in turn, each until it must wait. Between turns the scheduler releases those whose
// meetings are complete. This file is never instrumented for races, since all fibers share its
// state.
#include "emulator/block.hpp"

#include <algorithm>
#include <bit>
#include <deque>
#include <vector>

#include "emulator/fiber.hpp"

namespace weft::emulator {
namespace {

enum class State { ready, at_barrier, in_warp_call, ended };

void serve();

struct Thread {
  Fiber fiber{serve};
  State state = State::ended;
  std::uint32_t lanes = 0;
  std::uint64_t offer = 0;
  Offers offers{};
  unsigned warp_barriers_passed = 0;
};

struct Block {
  std::deque<Thread> threads;  ///< kept from block to block, since fibers are slow to make
  Place place;
  const std::function<void()>* body = nullptr;
  std::byte* shared = nullptr;

  // Addresses to tell ThreadSanitizer of an order. Barriers use two in turn, or a thread that has
  // run on to the next would seem to come before those still leaving this one.
  char start = 0;
  char end = 0;
  std::array<char, 2> barriers{};
  std::array<std::array<char, 2>, kMostThreads> warp_barriers{};  ///< by their first thread
  unsigned barriers_passed = 0;

  Thread& running() { return threads[place.thread]; }
};

Block block;

void wait_in(State state) {
  block.running().state = state;
  block.running().fiber.yield();
}

void serve() {
  for (;;) {
    tell(__tsan_acquire, &block.start);
    (*block.body)();
    tell(__tsan_release, &block.end);
    wait_in(State::ended);
  }
}

/// Releases the warp call that this thread waits in, if every lane that it names has come or ended.
void complete_warp_call(unsigned thread, unsigned threads) {
  const unsigned first = thread / kWarpLanes * kWarpLanes;
  const std::uint32_t lanes = block.threads[thread].lanes;
  if ((lanes >> (thread - first) & 1) == 0) return;
  Offers offers;
  offers.fill(0x0101'0101'0101'0101U * kPoison);
  std::vector<Thread*> present;
  for (unsigned lane = 0; lane < std::min(kWarpLanes, threads - first); ++lane) {
    Thread& other = block.threads[first + lane];
    if ((lanes >> lane & 1) == 0 || other.state == State::ended) continue;
    if (other.state != State::in_warp_call || other.lanes != lanes) return;
    offers[lane] = other.offer;
    present.push_back(&other);
  }
  ++block.threads[first + std::countr_zero(lanes)].warp_barriers_passed;
  for (Thread* other : present) {
    other->offers = offers;
    other->state = State::ready;
  }
}

}  // namespace

bool run_block(unsigned number, unsigned threads, std::size_t shared_bytes,
               const std::function<void()>& thread) {
  while (block.threads.size() < threads) block.threads.emplace_back();
  const auto own = std::ranges::subrange(block.threads.begin(), block.threads.begin() + threads);
  const auto count = [&](State state) { return std::ranges::count(own, state, &Thread::state); };
  std::vector shared(shared_bytes, std::byte{kPoison});
  block.body = &thread;
  block.shared = shared.data();
  for (Thread& each : own) each.state = State::ready;

  tell(__tsan_release, &block.start);
  while (count(State::ready) > 0) {
    for (block.place = {number, 0}; block.place.thread < threads; ++block.place.thread) {
      if (block.running().state == State::ready) block.running().fiber.resume();
    }
    for (unsigned i = 0; i < threads; ++i) {
      if (block.threads[i].state == State::in_warp_call) complete_warp_call(i, threads);
    }
    if (count(State::at_barrier) + count(State::ended) < threads) continue;
    ++block.barriers_passed;
    for (Thread& each : own) {
      if (each.state == State::at_barrier) each.state = State::ready;
    }
  }
  tell(__tsan_acquire, &block.end);
  if (count(State::ended) == threads) return true;
  block.threads.clear();
  return false;
}

Place place() { return block.place; }
std::byte* shared_memory() { return block.shared; }

void meet_block() {
  char* const barrier = &block.barriers[block.barriers_passed % 2];
  tell(__tsan_release, barrier);
  wait_in(State::at_barrier);
  tell(__tsan_acquire, barrier);
}

Offers meet_warp(std::uint32_t lanes, std::uint64_t offer, bool orders_memory) {
  Thread& self = block.running();
  self.lanes = lanes;
  self.offer = offer;
  const unsigned own = block.place.thread;
  const unsigned first = std::min(own, own / kWarpLanes * kWarpLanes + std::countr_zero(lanes));
  char* const barrier = &block.warp_barriers[first][block.threads[first].warp_barriers_passed % 2];
  if (orders_memory) tell(__tsan_release, barrier);
  wait_in(State::in_warp_call);
  if (orders_memory) tell(__tsan_acquire, barrier);
  return self.offers;
}

}  // namespace weft::emulator
