#include "align/devices/worker.hpp"

#include <algorithm>

namespace gpualign {

void Worker::map(Reads reads, const InsertSize& inserts, std::size_t side,
                 const std::function<void(Verdicts&)>& visit) {
  while (!reads.all.empty()) {
    try {
      Verdicts& verdicts = map_first_of(reads, inserts, side);
      devices_.credit(side, verdicts.context().reads().size());
      visit(verdicts);
    } catch (const weft::DeviceError& error) {
      devices_.give_up(side, error);
      side = weft::Split::kCpu;
    }
  }
}

/// A slice is halved when it does not fit, and creeps up again when it does.
Verdicts& Worker::map_first_of(Reads& reads, const InsertSize& inserts, std::size_t side) {
  if (side == weft::Split::kCpu) return attempt(reads, devices_.cpu_batch(), inserts, side);
  std::size_t& slice = stations_[side].slice;
  for (;;) {
    const std::size_t fragments = std::min(slice, reads.fragments());
    try {
      const std::shared_lock among_others(devices_.memory_of(side));
      if (fragments == slice) slice += slice / 64 + 1;
      return attempt(reads, fragments, inserts, side);
    } catch (const weft::DeviceMemoryError&) {
      slice = std::max<std::size_t>(fragments / 2, 1);
      if (fragments == 1) break;
    }
  }
  const std::unique_lock alone(devices_.memory_of(side));
  return attempt(reads, 1, inserts, side);
}

/// The reads are taken only if it succeeds.
Verdicts& Worker::attempt(Reads& reads, std::size_t fragments, const InsertSize& inserts,
                          std::size_t side) {
  std::unique_ptr<Mapper>& mapper = stations_[side].mapper;
  if (!mapper) mapper = devices_.make_mapper(side);
  try {
    Reads rest = reads;
    Verdicts& verdicts = mapper->map(rest.take(fragments), inserts);
    reads = rest;
    return verdicts;
  } catch (const weft::DeviceError&) {
    dropped_ += mapper->report();
    mapper.reset();
    throw;
  }
}

weft::Report Worker::report() const {
  weft::Report report = dropped_;
  for (const auto& [side, station] : stations_) {
    if (station.mapper) report += station.mapper->report();
  }
  return report;
}

}  // namespace gpualign
