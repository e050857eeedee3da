// After a call, oneTBB's threads look for more work for a moment, and take locks to do so. A child
// that is forked just then inherits a lock that nobody will release. So a fork that closely follows
// a call first waits for those threads to sleep.
#pragma once

namespace weft::python {

/// Keep one alive during each call that may use oneTBB's threads.
class ThreadedCall {
 public:
  ThreadedCall();
  ThreadedCall(const ThreadedCall&) = delete;
  ThreadedCall& operator=(const ThreadedCall&) = delete;
  ~ThreadedCall();
};

}  // namespace weft::python
