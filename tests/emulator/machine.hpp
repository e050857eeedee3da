#pragma once

#include <cstddef>
#include <cstdint>

namespace weft::emulator {

/// What is emulated. A program takes each field from the variable named beside it, if that is set.
struct Machine {
  int gpus = 2;                  ///< WEFT_EMULATED_GPUS; with 0 there is no driver
  int architecture = 90;         ///< WEFT_EMULATED_SM
  int multiprocessors = 2;       ///< WEFT_EMULATED_MULTIPROCESSORS
  long launches_left = -1;       ///< WEFT_EMULATED_LAUNCHES: all later ones fail
  long allocations_left = -1;    ///< WEFT_EMULATED_ALLOCATIONS: likewise
  long downloads_left = -1;      ///< WEFT_EMULATED_DOWNLOADS: all later ones bring zeros
  bool faulty_dpx = false;       ///< WEFT_EMULATED_FAULTY_DPX: a maximum of three ignores the last
  std::size_t megabytes = 1024;  ///< WEFT_EMULATED_MEGABYTES: the memory of each GPU

  /// WEFT_EMULATED_WATCHDOG: unless it is 0, the GPUs drive displays, and their clock advances by
  /// this many microseconds whenever it is read.
  long watchdog = 0;

  // What has crossed the bus.
  std::size_t bytes_uploaded = 0;
  std::size_t bytes_downloaded = 0;
};

Machine& machine();

/// The time on the GPUs' clock.
std::uint64_t nanoseconds();

}  // namespace weft::emulator
