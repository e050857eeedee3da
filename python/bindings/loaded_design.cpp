#include "python/bindings/loaded_design.hpp"

#include <cstdint>
#include <filesystem>
#include <functional>
#include <span>
#include <utility>

#include <weft/kernels/stock.hpp>
#include <weft/pipeline/placement.hpp>
#include <weft/pipeline/testbed.hpp>
#include <weft_designs/load.hpp>

namespace weft::python {
namespace {

const ArrayPorts* array_ports_of(const KernelEntry& kernel) {
  return kernel.oracle ? kernel.oracle->arrays.get() : nullptr;
}

/// Stages and chains of functions have no ports of their own, so these serve those that take or
/// emit plain numbers.
template <class... T>
std::vector<ArrayPort> number_ports() {
  return {arrays::input_port<T>()..., arrays::output_port<T>()...};
}

/// Calls `work()` with every plug-in limited to this many threads.
void run_on_threads(std::span<const PlugIn> plug_ins, int threads,
                    const std::function<void()>& work) {
  if (plug_ins.empty()) return work();
  plug_ins.front().run_on_threads(threads,
                                  [&] { run_on_threads(plug_ins.subspan(1), threads, work); });
}

}  // namespace

LoadedDesign::LoadedDesign(const std::string& file, const std::string& name,
                           const std::vector<std::string>& plug_ins)
    : space_(load(file, name, plug_ins)) {
  const Design design = space_.given({.gpu = true}).design();
  input_ = port_for(input_type_of(design, kernels_), true);
  output_ = port_for(output_type_of(design, kernels_), false);
}

designs::Space LoadedDesign::load(const std::string& file, const std::string& name,
                                  const std::vector<std::string>& plug_ins) {
  add_stock_kernels(kernels_);
  if constexpr (kHasCuda) add_stock_gpu_forms(kernels_);
  const auto add = [&](const std::filesystem::path& path) {
    plug_ins_.push_back(load_plug_in(path, kernels_));
  };
  for (const std::string& plug_in : plug_ins) add(plug_in);
  designs::Sources sources;
  if (plug_ins.empty()) sources.load_plug_in = add;
  return designs::load(file, kernels_, sources, name);
}

ArrayPort LoadedDesign::port_for(const std::string& type, bool is_input) const {
  std::vector ports =
      number_ports<std::int32_t, std::uint32_t, std::int64_t, std::uint64_t, float, double>();
  for (const std::string& name : kernels_.names()) {
    if (const ArrayPorts* const own = array_ports_of(kernels_.at(name))) {
      ports.push_back(own->input);
      ports.insert(ports.end(), own->outputs.begin(), own->outputs.end());
    }
  }
  for (const ArrayPort& port : ports) {
    if (port.type == type && (is_input ? port.read_items != nullptr : port.write_items != nullptr))
      return port;
  }
  throw Error("the {} of {} is a {}, which cannot be passed as arrays", is_input ? kInput : kOutput,
              space_.name(), type);
}

std::optional<ArrayPort> LoadedDesign::context() const {
  std::optional<ArrayPort> found;
  for (const ModuleDesign& module : space_.given({.gpu = true}).design().modules) {
    const ArrayPorts* const ports = array_ports_of(kernels_.at(module.kernel));
    if (ports == nullptr || !ports->context) continue;
    if (found && found->type != ports->context->type) {
      throw Error("{} has two types of context, {} and {}, and only one can be given",
                  space_.name(), found->type, ports->context->type);
    }
    found = ports->context;
  }
  if (found && found->read_context == nullptr) {
    throw Error("the context of {} is a {}, which cannot be passed as arrays", space_.name(),
                found->type);
  }
  return found;
}

Design LoadedDesign::point_for(Features features, std::vector<std::string> settings,
                               bool on_gpu) const {
  features.gpu = on_gpu;
  const designs::Space space = space_.given(features);
  if (!on_gpu) {
    Design design = space.design(settings);
    if (demand_of(design) == Device::gpu) throw Error("{} needs device=\"gpu\"", design.name);
    return wholly_on_cpu(std::move(design));
  }
  // The caller's settings come last, so they may keep a module on the CPU.
  std::vector<std::string> devices;
  for (const ModuleDesign& module : space.design(settings).modules) {
    const KernelEntry& kernel = kernels_.at(module.kernel);
    if (kernel.make_on_gpu && !kernel.variants.empty())
      devices.push_back(fmt::format("{}.{}=gpu", module.name, kDevice));
  }
  if (devices.empty()) throw DeviceError("no kernel of {} was built for a GPU", space.name());
  settings.insert(settings.begin(), devices.begin(), devices.end());
  return space.design(settings);
}

MemberArrays LoadedDesign::run(const Executor& executor, Batch batch,
                               const std::vector<std::string>& settings,
                               const std::stop_token& stop) const {
  const Sample sample = input_.read_items(std::move(batch.items), batch.count);
  const OwnedContext shared =
      batch.context ? context().value().read_context(std::move(*batch.context)) : OwnedContext{};
  const Design point = point_for(sample.features, settings, executor.gpu().has_value());
  MemberArrays outputs = output_.describe();
  const std::unique_ptr<Module> source = sample.source();
  const std::unique_ptr<Module> sink = output_.write_items(outputs, [&] {
    if (stop.stop_requested()) throw Error("the call was stopped");
  });
  const auto run_graph = [&] {
    Wiring wiring(point, kernels_, shared.pointer, {*source, input_.type}, {*sink, output_.type},
                  executor.gpu() ? std::any(executor.stream()) : std::any());
    wiring.start_batch(sample.parents);
    wiring.drain();
  };
  executor.run([&] { run_on_threads(plug_ins_, executor.threads(), run_graph); });
  return outputs;
}

}  // namespace weft::python
