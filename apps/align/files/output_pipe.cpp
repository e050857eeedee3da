#include "align/files/output_pipe.hpp"

#include <fcntl.h>

#include <array>
#include <cerrno>
#include <system_error>
#include <vector>

namespace gpualign {

OutputPipe::OutputPipe(OutputFile& output) {
  std::array<int, 2> ends{};
  if (::pipe2(ends.data(), O_CLOEXEC) != 0) throw std::system_error(errno, std::generic_category());
  inlet_ = Descriptor(ends[1]);
  carrier_ = std::async(std::launch::async, [this, &output, outlet = Descriptor(ends[0])] {
    carry(outlet.number(), output);
  });
}

void OutputPipe::carry(int outlet, OutputFile& output) {
  std::vector<char> bytes(1 << 16);
  for (ssize_t count = 0; (count = ::read(outlet, bytes.data(), bytes.size())) != 0;) {
    if (count < 0 || cut_ || failed_) continue;  // a pipe's read fails only if interrupted
    try {
      output.write({bytes.data(), static_cast<std::size_t>(count)});
    } catch (const std::exception&) {
      failure_ = std::current_exception();
      failed_ = true;
    }
  }
}

void OutputPipe::check() const {
  if (failed_) std::rethrow_exception(failure_);
}

void OutputPipe::finish() {
  carrier_.get();
  check();
}

}  // namespace gpualign
