#include "align/devices/worker.hpp"

#include <oneapi/tbb/task_arena.h>

#include <algorithm>

#include <weft/core/clock.hpp>

namespace gpualign {

void Worker::map(Reads reads, const Libraries& libraries, std::size_t side,
                 const std::function<void(BatchRecords&)>& visit) {
  while (!reads.all.empty()) {
    try {
      BatchRecords& records = map_first_of(reads, libraries, side);
      if (role_ == Role::mapping) devices_.credit(side, records.context().reads().size());
      visit(records);
    } catch (const weft::DeviceError& error) {
      devices_.give_up(side, error);
      side = weft::Split::kCpu;
    }
  }
}

/// A slice is halved when it does not fit, and creeps up again when it does.
BatchRecords& Worker::map_first_of(Reads& reads, const Libraries& libraries, std::size_t side) {
  if (side == weft::Split::kCpu) return map_on_cpu(reads, libraries);
  std::size_t& slice = stations_[side].slice;
  for (;;) {
    const std::size_t fragments = std::min(slice, reads.fragments());
    try {
      const std::shared_lock among_others(devices_.memory_of(side));
      if (fragments == slice) slice += slice / 64 + 1;
      return attempt(reads, fragments, libraries, side);
    } catch (const weft::DeviceMemoryError&) {
      slice = std::max<std::size_t>(fragments / 2, 1);
      if (fragments == 1) break;
    }
  }
  const std::unique_lock alone(devices_.memory_of(side));
  return attempt(reads, 1, libraries, side);
}

/// The scout is the thread that started the job, which takes part in all of it.
BatchRecords& Worker::map_on_cpu(Reads& reads, const Libraries& libraries) {
  const bool scout = role_ == Role::mapping && tbb::this_task_arena::current_thread_index() == 0;
  const std::size_t leader = selector_.leader();
  const std::size_t design = scout ? selector_.next() : leader;
  std::erase_if(stations_[weft::Split::kCpu].mappers, [&](const auto& entry) {
    const bool idle = entry.first != leader && entry.first != design;
    if (idle) dropped_ += entry.second->report();
    return idle;
  });

  const double start = weft::now();
  BatchRecords& records =
      attempt(reads, devices_.cpu_batch(), libraries, weft::Split::kCpu, design);
  if (scout) selector_.record(weft::now() - start, records.context().batch().bases.size());
  return records;
}

/// The reads are taken only if it succeeds.
BatchRecords& Worker::attempt(Reads& reads, std::size_t fragments, const Libraries& libraries,
                              std::size_t side, std::size_t design) {
  auto& mappers = stations_[side].mappers;
  if (!mappers.contains(design)) mappers.emplace(design, devices_.make_mapper(side, design));
  Mapper& mapper = *mappers[design];
  try {
    Reads rest = reads;
    BatchRecords& records = mapper.map(rest.take(fragments), libraries);
    reads = rest;
    return records;
  } catch (const weft::DeviceError&) {
    dropped_ += mapper.report();
    mappers.erase(design);
    throw;
  }
}

weft::Report Worker::report() const {
  weft::Report report = dropped_;
  for (const auto& [side, station] : stations_) {
    for (const auto& [design, mapper] : station.mappers) report += mapper->report();
  }
  return report;
}

}  // namespace gpualign
