#pragma once

#include <cstddef>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include <weft/core/plug_in.hpp>
#include <weft/core/registry.hpp>
#include <weft/pipeline/array_ports.hpp>
#include <weft_designs/space.hpp>

#include "python/bindings/executor.hpp"

namespace weft::python {

/// A design file with its kernels, which runs on plain arrays. Threads may share one.
class LoadedDesign {
 public:
  struct Batch {
    MemberArrays items;
    std::size_t count = 0;
    std::optional<MemberArrays> context;
  };

  /// Takes the design of this name, or the file's last if the name is empty. Throws unless its
  /// input and its output can be arrays.
  LoadedDesign(const std::string& file, const std::string& name,
               const std::vector<std::string>& plug_ins);

  const designs::Space& space() const { return space_; }
  const ArrayPort& input() const { return input_; }

  /// Returns the context of the design's kernels, if they have one. Throws if they have several, or
  /// if it cannot be arrays.
  std::optional<ArrayPort> context() const;

  /// Runs the default point that has these settings, each `MODULE.PARAMETER=VALUE`.
  MemberArrays run(const Executor& executor, Batch batch, const std::vector<std::string>& settings,
                   const std::stop_token& stop) const;

 private:
  designs::Space load(const std::string& file, const std::string& name,
                      const std::vector<std::string>& plug_ins);
  Design point_for(Features features, std::vector<std::string> settings, bool on_gpu) const;
  ArrayPort port_for(const std::string& type, bool is_input) const;

  Registry kernels_;
  std::vector<PlugIn> plug_ins_;
  designs::Space space_;
  ArrayPort input_;
  ArrayPort output_;
};

}  // namespace weft::python
