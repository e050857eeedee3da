#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include <weft/pipeline/feedback.hpp>
#include <weft/pipeline/module.hpp>

namespace weft {

/// The bounded queue of one link. It fires its consumer whenever it is full.
template <class T>
class Queue final : public Outlet {
 public:
  void push(const T& item) {
    items_[size_] = item;
    if (++size_ == items_.size()) flush();
  }

  void connect(Module& consumer, std::size_t capacity) override {
    consumer_ = &dynamic_cast<Inlet<T>&>(consumer);
    items_.resize(capacity);
  }

  std::unique_ptr<FeedbackQueue> insert_feedback_queue(const Link& link) override {
    auto queue = std::make_unique<HostFeedbackQueue<T>>(link, *consumer_);
    consumer_ = queue.get();
    return queue;
  }

  void flush() override {
    if (size_ > 0) consumer_->take(std::span(items_).first(std::exchange(size_, 0)));
  }

 private:
  std::vector<T> items_;
  std::size_t size_ = 0;
  Inlet<T>* consumer_ = nullptr;
};

}  // namespace weft
