#include "align/cli/stats.hpp"

#include <chrono>
#include <nlohmann/json.hpp>

#include <weft/cpu/target.hpp>

#include "align/mapping/read_kind.hpp"

namespace gpualign {
namespace {

using Json = nlohmann::ordered_json;

Json describe(const weft::ModuleReport& module) {
  const auto& [lanes, items_on_gpu, firings, time, traffic] = module.counters;
  return {{"name", module.name},
          {"kernel", module.kernel},
          {"settings", module.settings},
          {"seconds", std::chrono::duration<double>(time).count()},
          {"items", lanes.items},
          {"items_on_gpu", items_on_gpu},
          {"firings", firings},
          {"launches", traffic.launches},
          {"waits", traffic.waits},
          {"gpu_seconds", traffic.device_seconds},
          {"useful_lane_steps", lanes.useful_lane_steps},
          {"total_lane_steps", lanes.total_lane_steps},
          {"occupancy", lanes.total_lane_steps > 0 ? Json(lanes.occupancy()) : Json()}};
}

Json describe(const weft::Link& link) {
  return {{"from", link.from},
          {"channel", link.channel},
          {"to", link.to},
          {"link", link.feedback ? "feedback"
                   : link.fused  ? "fused"
                                 : "queue"}};
}

Json describe(const InsertMode& mode) {
  return {{"orientation", name_of(mode.orientation)},
          {"samples", mode.samples},
          {"mean", mode.mean},
          {"deviation", mode.deviation},
          {"shortest_proper", mode.shortest_proper},
          {"longest_proper", mode.longest}};
}

Json describe(const weft::DeviceShare& share, std::uint64_t reads_per_item) {
  Json device{{"name", share.name}, {"reads", share.items * reads_per_item}};
  if (share.fit.is_calibrated()) {
    device["fixed_seconds"] = share.fit.fixed_seconds();
    device["fragments_per_second"] = 1 / share.fit.seconds_per_item();
  }
  return device;
}

Json describe_gpu_work(const Outcome& outcome) {
  const weft::GpuTraffic traffic = outcome.report.traffic();
  return {{"batches", outcome.report.gpu_batches},
          {"launches", traffic.launches},
          {"waits", traffic.waits},
          {"allocations", traffic.allocations},
          {"bytes_to_device", traffic.bytes_to_device},
          {"bytes_to_host", traffic.bytes_to_host},
          {"host_seconds", outcome.report.gpu_host_seconds}};
}

}  // namespace

std::string stats_json(const Outcome& outcome, int threads) {
  Json stats{{"design", outcome.design.name},
             {"simd_target", weft::simd_target()},
             {"threads", threads},
             {"reads", outcome.tally.reads},
             {"mapped", outcome.tally.mapped},
             {"proper", outcome.tally.proper},
             {"reference_seconds", outcome.reference_seconds},
             {"mapping_seconds", outcome.mapping_seconds},
             {"reading_seconds", outcome.stream_seconds.reading},
             {"working_seconds", outcome.stream_seconds.working},
             {"writing_seconds", outcome.stream_seconds.writing}};
  if (outcome.options.kind) stats["read_kind"] = name_of(*outcome.options.kind);
  if (const ErrorRate errors = outcome.options.typical_errors; errors != kUnknownErrors)
    stats["error_percent"] = static_cast<double>(errors) / kPercent;
  const auto& [source, first, last, rivals] = outcome.history;
  stats["choice"] = {{"source", source}, {"first", first}, {"last", last}, {"rivals", rivals}};
  for (const InsertMode& mode : outcome.library.modes()) {
    if (mode.samples == 0) continue;
    if (!stats.contains("insert_size")) stats["insert_size"] = describe(mode);
    stats["insert_modes"].push_back(describe(mode));
  }
  for (const weft::DeviceShare& share : outcome.devices)
    stats["devices"].push_back(describe(share, outcome.reads_per_item));
  if (outcome.report.gpu_batches > 0) stats["gpu"] = describe_gpu_work(outcome);
  for (const auto& module : outcome.report.modules) stats["modules"].push_back(describe(module));
  for (const weft::Link& link : outcome.design.links) stats["links"].push_back(describe(link));
  return stats.dump(2) + '\n';
}

}  // namespace gpualign
