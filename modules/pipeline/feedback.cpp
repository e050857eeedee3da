#include <weft/pipeline/feedback.hpp>

#include <weft/core/error.hpp>

namespace weft {

FeedbackQueue::FeedbackQueue(const Link& link)
    : link_(link), limits_(link.feedback.value_or(Feedback{})) {}

bool FeedbackQueue::start_round() {
  if (kept_ == 0) return false;
  if (++rounds_ > limits_.rounds) {
    throw Error(
        "the loop through {} did not end within {} rounds; if it needs more, raise N in "
        "{{ link = feedback(rounds = N) }}",
        link_.text(), limits_.rounds);
  }
  kept_ = 0;
  swap_rounds();
  return true;
}

void FeedbackQueue::admit(std::size_t items) {
  kept_ += items;
  if (kept_ <= limits_.items) return;
  throw Error(
      "one round of the loop through {} has more than {} items; use smaller batches, or raise N "
      "in {{ link = feedback(items = N) }}",
      link_.text(), limits_.items);
}

}  // namespace weft
