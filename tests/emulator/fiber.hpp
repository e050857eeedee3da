#pragma once

#include <boost/context/detail/fcontext.hpp>
#include <boost/context/protected_fixedsize_stack.hpp>
#include <cstddef>

#include "emulator/sanitizers.hpp"

namespace weft::emulator {

/// A stack of its own that the sanitizers know of. To ThreadSanitizer it is a thread, and a switch
/// orders nothing, so two fibers race unless a barrier lies between them.
class Fiber {
 public:
  /// `body` never returns.
  explicit Fiber(void (*body)()) : body_(body), stack_(stacks_.allocate()) {
    tell(__asan_unpoison_memory_region, bottom(), stack_.size);
    context_ = boost::context::detail::make_fcontext(stack_.sp, stack_.size, enter);
    if (__tsan_create_fiber != nullptr) identity_ = __tsan_create_fiber(0);
  }
  Fiber(const Fiber&) = delete;
  Fiber& operator=(const Fiber&) = delete;
  ~Fiber() {
    tell(__tsan_destroy_fiber, identity_);
    tell(__asan_unpoison_memory_region, bottom(), stack_.size);
    stacks_.deallocate(stack_);
  }

  /// Runs it until it yields.
  void resume() {
    if (__tsan_get_current_fiber != nullptr) caller_identity_ = __tsan_get_current_fiber();
    void* fake_stack = nullptr;
    tell(__sanitizer_start_switch_fiber, &fake_stack, bottom(), stack_.size);
    tell(__tsan_switch_to_fiber, identity_, kUnordered);
    context_ = boost::context::detail::jump_fcontext(context_, this).fctx;
    tell(__sanitizer_finish_switch_fiber, fake_stack, nullptr, nullptr);
  }

  void yield() {
    void* fake_stack = nullptr;
    tell(__sanitizer_start_switch_fiber, &fake_stack, caller_bottom_, caller_size_);
    tell(__tsan_switch_to_fiber, caller_identity_, kUnordered);
    arrive(boost::context::detail::jump_fcontext(caller_, nullptr), fake_stack);
  }

 private:
  static constexpr unsigned kUnordered = 1;

  static void enter(boost::context::detail::transfer_t from) {
    auto* const self = static_cast<Fiber*>(from.data);
    self->arrive(from, nullptr);
    self->body_();
  }

  void arrive(boost::context::detail::transfer_t from, void* fake_stack) {
    caller_ = from.fctx;
    tell(__sanitizer_finish_switch_fiber, fake_stack, &caller_bottom_, &caller_size_);
  }

  const void* bottom() const { return static_cast<const char*>(stack_.sp) - stack_.size; }

  void (*body_)();
  boost::context::protected_fixedsize_stack stacks_{std::size_t{256} << 10};
  boost::context::stack_context stack_;
  boost::context::detail::fcontext_t context_ = nullptr;
  void* identity_ = nullptr;

  boost::context::detail::fcontext_t caller_ = nullptr;
  void* caller_identity_ = nullptr;
  const void* caller_bottom_ = nullptr;
  std::size_t caller_size_ = 0;
};

}  // namespace weft::emulator
