#include <weft/pipeline/lane_entry.hpp>

#include <weft/core/write_once.hpp>
#include <weft/cpu/target.hpp>

namespace weft::lanes::detail {

KernelEntry entry_from(const Description& description, std::int64_t targets) {
  Variant variant{.name = kPerLane, .parameters = {kPrefetch}};
  variant.parameters.insert(variant.parameters.end(), description.parameters.begin(),
                            description.parameters.end());
  variant.demand = [of_step = description.of_step](Shape shape) {
    const auto steps = static_cast<double>(shape.cost());
    return Demand{steps * of_step.operations, steps * of_step.bytes};
  };
  Oracle oracle{.generate = description.generate,
                .make_reference = description.make_reference,
                .recorders = {description.recorders.begin(), description.recorders.end()},
                .load = description.load,
                .suite = description.suite,
                .arrays = description.arrays};
  return {
      .input_type = type_name(description.input),
      .channels = description.channels(),
      .variants = {variant},
      .make =
          [make = description.make, targets](const std::any& context, const Schedule& schedule) {
            expect_simd_target_among(targets);
            return make(context, schedule);
          },
      .oracle = std::make_shared<Oracle>(std::move(oracle)),
      .definition = type_name(description.kernel),
      .sizes_known = description.sizes_known};
}

}  // namespace weft::lanes::detail
