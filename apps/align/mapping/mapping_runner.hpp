// Maps reads through a weft::Runner, for the command line and for the library alike.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>

#include <weft/pipeline/runner.hpp>

#include "align/mapping/design_space.hpp"
#include "align/mapping/feed.hpp"
#include "align/mapping/mapper.hpp"

namespace gpualign {

class MappingRunner : public weft::Runner<Mapper> {
 public:
  /// `setup` gives the designs and the devices. The batch sizes and all that concerns the mapper on
  /// a GPU are filled in here. `prefix` is the start of the input, and `batch_size` is in reads or
  /// pairs. The mapping and the design space must outlive the runner.
  MappingRunner(weft::RunnerSetup setup, const Mapping& mapping, const DesignSpace& design_space,
                const Reads& prefix, std::optional<std::size_t> batch_size = {});
};

/// Maps the reads of a portion, and visits their records in one or more slices. Pairs are judged by
/// the libraries that the portion's feed learns, or else by `given`. Returns the last pair's
/// library.
Library map_portion(Portion& portion, const Library& given, weft::Worker<Mapper>& worker,
                    const std::function<void(BatchRecords&)>& visit);

}  // namespace gpualign
