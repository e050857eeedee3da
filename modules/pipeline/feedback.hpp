// A feedback link leads back upstream, and so makes a loop. Its consumer may be waiting on the call
// stack, so the link cannot fire it as an ordinary queue does. The link keeps its items for the
// loop's next round instead.
//
// Round 0 takes all that the batch sends into the loop. Each later round takes exactly what the
// round before it fed back, and starts only when that round has left nothing in the loop's other
// queues. So the round that an item belongs to does not depend on any queue's capacity.
#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <utility>
#include <vector>

#include <weft/core/design.hpp>
#include <weft/pipeline/module.hpp>

namespace weft {

/// The items of one feedback link: those of the running round, and those kept for the next one.
class FeedbackQueue {
 public:
  explicit FeedbackQueue(const Link& link);
  FeedbackQueue(const FeedbackQueue&) = delete;
  FeedbackQueue& operator=(const FeedbackQueue&) = delete;
  virtual ~FeedbackQueue() = default;

  /// Makes the kept items those of the running round, and returns whether there are any. Throws if
  /// the link has already carried items in as many rounds of this batch as it may.
  bool start_round();

  /// Hands the running round's items to the consumer.
  virtual void deliver() = 0;

  void end_batch() { rounds_ = 0; }

 protected:
  /// Call it before keeping `items` more. Throws if the next round would then have too many.
  void admit(std::size_t items);

  virtual void swap_rounds() = 0;

  std::size_t capacity() const { return link_.capacity; }

 private:
  Link link_;
  Feedback limits_;
  std::size_t kept_ = 0;
  std::size_t rounds_ = 0;
};

/// Keeps its items in the host's memory.
template <class T>
class HostFeedbackQueue : public FeedbackQueue, public Inlet<T> {
 public:
  HostFeedbackQueue(const Link& link, Inlet<T>& consumer)
      : FeedbackQueue(link), consumer_(consumer) {}

  void take(std::span<T> items) final {
    admit(items.size());
    next_.insert(next_.end(), items.begin(), items.end());
  }

  void deliver() override {
    for (std::size_t at = 0; at < running_.size(); at += capacity()) {
      consumer_.take(std::span(running_).subspan(at, std::min(capacity(), running_.size() - at)));
    }
    running_.clear();
  }

 protected:
  void swap_rounds() override { running_.swap(next_); }

 private:
  Inlet<T>& consumer_;
  std::vector<T> running_;
  std::vector<T> next_;
};

}  // namespace weft
