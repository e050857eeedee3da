#include "align/api/stream_searcher.hpp"

#include <utility>

#include <weft/pipeline/placement.hpp>
#include <weft_designs/load.hpp>

#include "align/search/kernels.hpp"
#include "align/search/random_search.hpp"

namespace gpualign {

DesignSpace load_search_space(const search::Request& request,
                              const std::optional<std::string>& file,
                              const std::vector<std::string>& settings) {
  weft::Registry kernels;
  search::add_kernels(kernels);
  const weft::designs::Space whole =
      weft::designs::load(file.value_or(search::built_in_design(request)), kernels);
  DesignSpace designs{std::move(kernels), whole.pinned(settings), whole};
  search::check_filter(designs.design_for({}), request);
  return designs;
}

StreamSearcher::StreamSearcher(search::Request request, search::TargetStore store,
                               search::MemoryBudget budget, DesignSpace designs,
                               weft::RunnerSetup setup, std::optional<std::size_t> batch_size)
    : data_(new GraphData{{std::move(request), std::move(store), std::move(budget), true},
                          std::move(designs)}),
      runner_(completed(std::move(setup), batch_size),
              [&data = *data_](const weft::Design& design, std::any stream) {
                return std::make_unique<search::QuerySearch>(
                    data.search, design, data.designs.kernels, std::move(stream));
              }) {}

weft::RunnerSetup StreamSearcher::completed(weft::RunnerSetup setup,
                                            std::optional<std::size_t> batch_size) const {
  // The host still decides on each hit, so a GPU is not always faster. It is used only if asked
  // for.
  if (setup.devices.gpus.empty() && weft::demand_of(setup.design) == weft::Device::cpu)
    setup.devices.device = setup.devices.device.value_or(weft::Device::cpu);
  setup.cpu_batch = batch_size.value_or(search::batch_limits(shared(), weft::Device::cpu).queries);
  setup.max_batch = batch_size.value_or(setup.max_batch);
  setup.gpu_design = [&data = *data_] { return data.designs.gpu_design_for({}); };
  setup.check_gpu = [&data = *data_](const weft::Design& design, const weft::OpenGpu& gpu) {
    const search::Request& request = data.search.request;
    const search::RandomSearch sample(request.scoring, request.sensitivity, 8, 1);
    const auto hits_under = [&](const weft::Design& chosen, std::any stream) {
      return search::QuerySearch(sample.search, chosen, data.designs.kernels, std::move(stream))
          .hits_of(sample.queries);
    };
    if (hits_under(design, gpu.new_stream()) !=
        hits_under(load_search_space(request).space.design(), {}))
      throw weft::DeviceError("its hits for a sample differ from the CPU's");
  };
  setup.owner = data_;
  return setup;
}

}  // namespace gpualign
