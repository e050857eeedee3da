#pragma once

#include <functional>
#include <limits>
#include <map>
#include <memory>

#include "align/devices/devices.hpp"

namespace gpualign {

/// One thread's mappers. Whatever a GPU does, each read gets its alignment record exactly once.
class Worker {
 public:
  /// The reads of a sample are mapped again later, so they are neither counted nor timed.
  enum class Role : bool { mapping, sampling };

  Worker(Devices& devices, DesignSelector& selector, Role role)
      : devices_(devices), selector_(selector), role_(role) {}

  /// Visits the alignment records of one slice after another. Slices shrink if a GPU runs out of
  /// memory, and move to the CPU if it fails.
  void map(Reads reads, const Libraries& libraries, std::size_t side,
           const std::function<void(BatchRecords&)>& visit);

  weft::Report report() const;

 private:
  struct Station {
    std::map<std::size_t, std::unique_ptr<Mapper>> mappers;  ///< by the design selector's number
    std::size_t slice = std::numeric_limits<std::uint32_t>::max();  ///< in fragments
  };

  BatchRecords& map_first_of(Reads& reads, const Libraries& libraries, std::size_t side);
  BatchRecords& map_on_cpu(Reads& reads, const Libraries& libraries);
  BatchRecords& attempt(Reads& reads, std::size_t fragments, const Libraries& libraries,
                        std::size_t side, std::size_t design = 0);

  Devices& devices_;
  DesignSelector& selector_;
  Role role_;
  std::map<std::size_t, Station> stations_;  ///< by side
  weft::Report dropped_;                     ///< of the mappers that are gone
};

}  // namespace gpualign
