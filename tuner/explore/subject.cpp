#include "tuner/explore/subject.hpp"

#include <memory>

#include <weft/core/error.hpp>
#include <weft/pipeline/testbed.hpp>
#include <weft_designs/language/text.hpp>

#include "tuner/store/identity.hpp"

namespace weft::tuner {
namespace {

Workload workload_of(const Design& design, const Registry& registry, const Sample& sample) {
  const auto testbed = std::make_shared<Testbed>(design, registry, sample);
  return {[testbed](const Design& point, const Registry& kernels) {
            return testbed->harness(point, kernels);
          },
          sample.features};
}

}  // namespace

designs::Space Subject::given(const Features& features) const {
  Features known = features;
  known.gpu = stated.gpu;
  for (const auto& [name, value] : kFeatures) {
    if (stated.*value) known.*value = stated.*value;
  }
  return space.given(known);
}

std::vector<Input> inputs_of(const Subject& subject, const InputRequest& request) {
  const Design design = subject.given({}).design();
  const Registry& registry = subject.registry;
  if (request.database) throw Error("--db is for an aligner's design, and {} is none", design.name);

  std::vector<Input> inputs;
  inputs.reserve(request.files.size());
  for (const std::string& file : request.files) {
    inputs.push_back({name_of_files({&file, 1}), source_of_files({&file, 1}), [=, &registry] {
                        return workload_of(design, registry, load_input(design, registry, file));
                      }});
  }
  if (!inputs.empty()) return inputs;
  const Oracle& oracle = generator_of(design, registry);

  const std::vector<SampleSpec> plain{{"large", 1 << 14, 1}, {"small", 1 << 10, 1}};
  for (const SampleSpec& order : oracle.suite ? oracle.suite() : plain) {
    const auto scaled = [=, &registry, &oracle, items = request.items](std::size_t scale) {
      const std::size_t size = scale * items.value_or(order.size);
      return Input{order.name,
                   fmt::format("{} items, seed {}{}", size, order.seed, scale > 1 ? ", sized" : ""),
                   [=, &registry, &oracle] {
                     return workload_of(design, registry, oracle.generate(size, order.seed));
                   }};
    };
    inputs.push_back(scaled(1));
    // A kernel's own suite has its sizes on purpose.
    if (!oracle.suite && !request.items && inputs.size() == 1) inputs.back().scaled = scaled;
  }
  return chosen_from(std::move(inputs), request);
}

std::vector<Input> chosen_from(std::vector<Input> suite, const InputRequest& request) {
  if (!request.workload) return {suite.front()};
  if (request.workload == "all") return suite;
  std::vector<std::string> names;
  std::vector<Input> chosen;
  for (const Input& input : suite) {
    names.push_back(input.name);
    if (input.name == request.workload) return {input};
    if (input.name.starts_with(*request.workload + ' ')) chosen.push_back(input);
  }
  if (chosen.empty()) {
    throw Error("there is no workload {}; {}", designs::quote(*request.workload),
                designs::suggest(*request.workload, names));
  }
  return chosen;
}

}  // namespace weft::tuner
