#pragma once

#include <cstddef>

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
  std::size_t memory = 1 << 30;  ///< of each GPU

  // What has crossed the bus.
  std::size_t bytes_uploaded = 0;
  std::size_t bytes_downloaded = 0;
};

Machine& machine();

}  // namespace weft::emulator
