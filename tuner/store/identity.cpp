#include "tuner/store/identity.hpp"

#include <fmt/format.h>
#include <oneapi/tbb/task_arena.h>

#include <filesystem>
#include <fstream>
#include <thread>

#include <weft/cpu/target.hpp>
#include <weft/select/tables.hpp>
#include <weft_designs/language/outline.hpp>

namespace weft::tuner {

std::string this_machine() {
  std::string model = "CPU";
  std::ifstream info("/proc/cpuinfo");
  for (std::string line; model == "CPU" && std::getline(info, line);) {
    if (line.starts_with("model name") || line.starts_with("CPU part"))
      model = line.substr(line.find(':') + 2);
  }
  return fmt::format("{} x{}", model, std::thread::hardware_concurrency());
}

/// FNV-1a.
std::string digest_of(std::string_view text) {
  std::uint64_t hash = 0xcbf29ce484222325;
  for (const char byte : text) hash = (hash ^ static_cast<unsigned char>(byte)) * 0x100000001b3;
  return fmt::format("{:016x}", hash);
}

Setup setup_of(const designs::Space& space, std::string_view code) {
  std::string text;
  for (const designs::ModuleOutline& module : space.outline().modules)
    text += fmt::format("{} = {}\n", module.name, module.vocabulary->kernel());
  for (const Link& link : space.outline().links)
    text += fmt::format("{}.{} -> {}\n", link.from, link.channel, link.to);
  for (const Axis& axis : space.axes())
    text += fmt::format("{} = {}\n", axis.name, fmt::join(axis.values, "|"));
  return {space.name(), digest_of(text), digest_of(fmt::format("{} {}", build_digest(), code)),
          this_machine()};
}

std::string name_of_files(std::span<const std::string> files) {
  std::string name;
  for (const std::filesystem::path file : files)
    name += (name.empty() ? "" : " ") + file.filename().native();
  return name;
}

std::string source_of_files(std::span<const std::string> files) {
  std::string text;
  for (const std::filesystem::path file : files) {
    std::error_code of_a_pipe;
    text += fmt::format("{} {} ", file_size(file, of_a_pipe),
                        last_write_time(file, of_a_pipe).time_since_epoch().count());
  }
  return digest_of(text);
}

Settings run_here() {
  return {{kRunThreads, std::to_string(tbb::this_task_arena::max_concurrency())},
          {kRunSimd, std::string(simd_target())}};
}

}  // namespace weft::tuner
