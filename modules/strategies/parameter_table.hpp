// The rules for a module's settings: which parameters it has, their values, and where each exists.
// Schedule::parse applies them to one set of settings, and the design language to a whole space.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <weft/core/error.hpp>
#include <weft/core/kernel.hpp>
#include <weft/core/parameter.hpp>

namespace weft {

inline constexpr std::string_view kVariant = "variant";

/// An unknown parameter or an unknown word. `what()` is the fault, followed by the valid words.
class UnknownWordError : public Error {
 public:
  UnknownWordError(std::string message, std::string_view given, std::vector<std::string> choices);

  std::string fault;
  std::string word;
  std::vector<std::string> valid_words;
};

/// One parameter of a module: the values that it can have, and where it exists.
struct ParameterDomain {
  std::string key;
  std::vector<std::string> words;  ///< empty for a number
  std::vector<Parameter> bounds;   ///< a number must be within one of them: variants may differ
  /// If the parameter is not set, it has the first of these that the variants in use allow. Empty
  /// if only the kernel knows the default.
  std::vector<std::string> defaults;

  /// If `under` is not empty, this parameter exists only where that one has the value `alternate`.
  std::string under;
  std::string alternate;
  /// If not empty, the parameter exists only where one of these variants is in use. The entries
  /// match those of `bounds`.
  std::vector<std::string> variants;
  /// If not empty, the module chooses among kernels, and only these have the parameter.
  std::vector<std::string> kernels;

  bool is_nested() const { return !under.empty() && key.starts_with(under + '.'); }
  bool picks_variant() const;

  /// Whether the value is accepted even where the parameter does not exist. The consumer of a fused
  /// link does no binning, so it may be told `binning = none`.
  bool is_always_accepted(std::string_view value) const;

  /// Throws unless `text` is a value of this parameter.
  void check(std::string_view text) const;

  /// The message for a value that is given where the parameter does not exist. The module's name
  /// may be empty.
  std::string why_absent(std::string_view module) const;
};

/// Null if the variant can run with this setting.
const Exclusion* exclusion_in(const Variant& variant, std::string_view key, std::string_view value);

/// All the parameters of a module of one kernel, with those of the links into it.
class ParameterTable {
 public:
  /// `kernel` is the name for messages. A plain step has no variants.
  ParameterTable(std::string kernel, std::span<const Variant> variants);

  const std::string& kernel() const { return kernel_; }
  const std::vector<Variant>& variants() const { return variants_; }
  std::vector<std::string> keys() const;

  /// Throws if there is no such parameter. The result's key is the canonical spelling.
  ParameterDomain domain(std::string_view key) const;

  /// Throws at an unknown parameter, a value outside its domain, a parameter that does not exist
  /// under the other settings, or a value that every variant in use excludes.
  void check(const Settings& settings) const;

  /// The value that is set, or else the default. Throws if the variants exclude every default.
  std::string value_of(std::string_view key, const Settings& settings) const;

  /// The first is that of `variant`, and the others are those of `variant.from_N`.
  std::vector<const Variant*> variants_in_use(const Settings& settings) const;

  std::string why_excluded(const Variant& variant, const Exclusion& exclusion) const;

 protected:
  std::vector<ParameterDomain> domains_;

 private:
  template <class Kind>
  void add_strategies(const std::string& kind, bool needs_queue);
  void add_variants();
  void check_own_names() const;
  bool exists(const ParameterDomain& domain, const Settings& settings) const;
  bool is_excluded(std::string_view key, std::string_view value, const Settings& settings) const;

  std::string kernel_;
  std::vector<Variant> variants_;
};

}  // namespace weft
