#pragma once

#include <any>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <typeinfo>
#include <vector>

#include <weft/core/design.hpp>
#include <weft/core/graph_check.hpp>
#include <weft/core/kernel.hpp>

namespace weft {

class Module;
struct Oracle;

/// A type's name as written in C++. Two ports can be linked if their types' names are equal.
std::string type_name(const std::type_info& type);

/// A kernel's ports and variants, and the functions that make a module of it.
struct KernelEntry {
  std::string input_type;
  std::vector<Port> channels;
  std::vector<Variant> variants;  ///< empty for a plain step, which has no strategies
  /// `context` is the one that the application passed to the graph.
  std::function<std::unique_ptr<Module>(const std::any& context, const Schedule&)> make;
  std::shared_ptr<const Oracle> oracle;  ///< how a Testbed checks the kernel; may be null

  /// `make_on_gpu` is empty until `add_gpu_form` sets it. `stream` is shared by the graph's
  /// modules.
  using MakeOnGpu = std::function<std::unique_ptr<Module>(const std::any& context, const Schedule&,
                                                          std::any& stream)>;
  MakeOnGpu make_on_gpu;
  std::string definition;  ///< the kernel's type name, if it derives from Items
  /// False if the items' sizes are not known before they run. Binning then has no effect, so a
  /// design space leaves out its later alternates.
  bool sizes_known = true;
  std::vector<ColumnUse> columns;
};

/// The kernels that designs can name.
class Registry {
 public:
  /// Throws if the name is taken.
  Registry& add(const std::string& name, KernelEntry entry);

  /// Lets a registered kernel run on a GPU. Throws if there is no such kernel.
  Registry& add_gpu_form(std::string_view name, KernelEntry::MakeOnGpu make);

  /// Throws, listing the known kernels, if there is none of this name.
  const KernelEntry& at(std::string_view name) const;

  bool contains(std::string_view name) const { return entries_.contains(name); }

  /// Returns the kernels' names in alphabetical order.
  std::vector<std::string> names() const;

  /// Returns the design's modules, upstream first. Throws at an unknown kernel, a module name that
  /// is used twice, or a graph that check_graph refuses.
  std::vector<const ModuleDesign*> check(const Design& design, const std::string& input_type,
                                         const std::string& output_type) const;

 private:
  std::map<std::string, KernelEntry, std::less<>> entries_;
};

}  // namespace weft
