#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <weft/core/registry.hpp>
#include <weft/strategies/schedule.hpp>
#include <weft_designs/language/place.hpp>

namespace weft::designs {

// The parameters and words that the language itself has rules for.
inline constexpr std::string_view kVariant = "variant";
inline constexpr std::string_view kLink = "link";
inline constexpr std::string_view kQueue = "queue";
inline constexpr std::string_view kFused = "fused";

/// A word or a number. Equal numbers have equal text, however they were written.
struct Value {
  std::string text;
  std::optional<double> number;
  Place place;

  bool operator==(const Value& other) const { return text == other.text; }

  static Value of(double number, const Place& place = {});
};

/// One parameter of a kernel: what it can be, and where it exists.
struct Domain {
  std::string key;
  std::vector<std::string> words;  ///< empty for a number
  std::vector<Parameter> bounds;   ///< a number must be within one: variants may differ on them
  /// If a design lists nothing, the first of these that the variants allow holds. It is empty where
  /// only the kernel knows.
  std::vector<Value> fallbacks;

  /// It exists only where the parameter `under` is `alternate`, if one is named,
  std::string under;
  std::string alternate;
  /// and only where one of these variants is in use, if any are named.
  std::vector<std::string> variants;

  bool is_nested() const { return !under.empty() && key.starts_with(under + '.'); }
  bool picks_variant() const { return key == kVariant || key.starts_with(kVariantFrom); }

  /// Throws unless the text is one of its values.
  Value value(std::string_view text, const Place& place) const;
};

/// All that a design can say of a module of one kernel.
class Vocabulary {
 public:
  Vocabulary(std::string kernel, const KernelEntry& entry);

  const std::string& kernel() const { return kernel_; }
  const std::vector<Port>& channels() const { return channels_; }

  const std::vector<Variant>& variants() const { return variants_; }

  /// Throws if the kernel has no such parameter. Use the domain's key, which is in its one form.
  Domain domain(std::string_view key, const Place& place = {}) const;

  std::vector<std::string> keys() const;

 private:
  template <class Kind>
  void add_strategies(const std::string& kind, bool needs_queue);
  void add_variants();

  std::string kernel_;

  std::vector<Port> channels_;
  std::vector<Variant> variants_;
  std::vector<Domain> domains_;
};

}  // namespace weft::designs
