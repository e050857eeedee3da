#include <weft/pipeline/testbed.hpp>

#include <algorithm>
#include <utility>
#include <vector>

#include <weft/core/error.hpp>

namespace weft {
namespace {

/// The kernel at the other end of the link that leaves the input, or enters the output.
std::pair<const KernelEntry&, const Link&> next_to(std::string_view end, const Design& design,
                                                   const Registry& registry) {
  for (const Link& link : design.links) {
    if (link.from != end && link.to != end) continue;
    const std::string& name = link.from == end ? link.to : link.from;
    const auto module = std::ranges::find(design.modules, name, &ModuleDesign::name);
    if (module != design.modules.end()) return {registry.at(module->kernel), link};
  }
  throw Error("no module of {} is linked to its {}", design.name, end);
}

/// The oracle of the first kernel that takes the design's type of input, and that has this hook.
const Oracle* find_oracle(const Design& design, const Registry& registry, auto hook) {
  const std::string input = input_type_of(design, registry);
  for (const ModuleDesign* module :
       registry.check(design, input, output_type_of(design, registry))) {
    const KernelEntry& kernel = registry.at(module->kernel);
    if (kernel.oracle && *kernel.oracle.*hook && kernel.input_type == input) return &*kernel.oracle;
  }
  return nullptr;
}

}  // namespace

std::string input_type_of(const Design& design, const Registry& registry) {
  return next_to(kInput, design, registry).first.input_type;
}

std::string output_type_of(const Design& design, const Registry& registry) {
  const auto [kernel, link] = next_to(kOutput, design, registry);
  const auto channel = std::ranges::find(kernel.channels, link.channel, &Port::name);
  return channel == kernel.channels.end() ? "" : channel->type;  // which Registry::check refuses
}

const Oracle* find_generator(const Design& design, const Registry& registry) {
  return find_oracle(design, registry, &Oracle::generate);
}

const Oracle& generator_of(const Design& design, const Registry& registry) {
  if (const Oracle* oracle = find_generator(design, registry)) return *oracle;
  const bool loads = find_oracle(design, registry, &Oracle::load) != nullptr;
  throw Error("no kernel of {} generates its input, {}{}", design.name,
              input_type_of(design, registry),
              loads ? ": name a file of items after the design" : "");
}

Sample load_input(const Design& design, const Registry& registry, const std::string& file) {
  if (const Oracle* oracle = find_oracle(design, registry, &Oracle::load))
    return oracle->load(file);
  throw Error("the first kernel of {} reads no files; it generates its input", design.name);
}

ReferenceDesign::ReferenceDesign(Design any_point, const Registry& registry)
    : design(std::move(any_point)) {
  for (Link& link : design.links) link.fused = false;
  for (ModuleDesign& module : design.modules) {
    module.settings.clear();
    if (kernels.contains(module.kernel)) continue;
    KernelEntry entry = registry.at(module.kernel);
    if (!entry.variants.empty()) {
      if (!entry.oracle || !entry.oracle->make_reference) {
        throw Error("the kernel '{}' has no scalar reference", module.kernel);
      }
      entry.variants.clear();
      entry.make = entry.oracle->make_reference;
    }
    kernels.add(module.kernel, std::move(entry));
  }
}

class Testbed::OwnHarness final : public Harness {
 public:
  OwnHarness(const Testbed& testbed, const Design& design, const Registry& registry)
      : recording(testbed.record_()),
        testbed_(testbed),
        source_(testbed.sample_.source()),
        wiring_(design, registry, testbed.sample_.context, {*source_, testbed.input_type_},
                {recording->sink(), testbed.output_type_}) {}

  void run() override { drain(true); }
  void record() { drain(false); }

  std::string check() override {
    record();
    return fault();
  }

  std::string fault() const { return recording->difference_from(*testbed_.expected_); }
  Report report() const override { return wiring_.report(); }

  std::unique_ptr<Recording> recording;

 private:
  void drain(bool paused) {
    recording->paused = paused;
    wiring_.start_batch(testbed_.sample_.parents);
    wiring_.drain();
  }

  const Testbed& testbed_;
  std::unique_ptr<Module> source_;
  Wiring wiring_;
};

Testbed::Testbed(const Design& design, const Registry& registry, Sample sample)
    : registry_(registry),
      input_type_(input_type_of(design, registry)),
      output_type_(output_type_of(design, registry)),
      sample_(std::move(sample)) {
  for (const ModuleDesign* module : registry.check(design, input_type_, output_type_)) {
    const KernelEntry& kernel = registry.at(module->kernel);
    // The first kernel to emit this type sets the tolerance for comparing outputs. A filter after
    // it does not change that tolerance.
    for (std::size_t i = 0; kernel.oracle && i < kernel.oracle->recorders.size(); ++i) {
      if (!record_ && kernel.channels[i].type == output_type_)
        record_ = kernel.oracle->recorders[i];
    }
  }
  if (!record_) {
    throw Error(
        "the outputs of {} cannot be compared: {} needs an operator==, and a kernel or "
        "chain that emits it",
        design.name, output_type_);
  }
  const ReferenceDesign reference(design, registry);
  OwnHarness own(*this, reference.design, reference.kernels);
  own.record();
  expected_ = std::move(own.recording);
}

TestRun Testbed::run(const Design& point) const {
  OwnHarness own(*this, point, registry_);
  const auto start = std::chrono::steady_clock::now();
  own.record();
  const auto time = std::chrono::steady_clock::now() - start;
  return {own.report(), time, own.fault()};
}

std::unique_ptr<Harness> Testbed::harness(const Design& point, const Registry& registry) const {
  return std::make_unique<OwnHarness>(*this, point, registry);
}

}  // namespace weft
