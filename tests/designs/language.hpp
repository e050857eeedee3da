#pragma once

#include <set>
#include <string>
#include <vector>

#include <weft/kernels/map_reduce/chain.hpp>
#include <weft/kernels/stock.hpp>
#include <weft_designs/load.hpp>

namespace weft::testing {

class Parity final : public Stage<int, Channel<int, "even">, Channel<int, "odd">> {
  void fire(std::span<int> numbers) override {
    for (const int n : numbers) n % 2 == 0 ? emit<"even">(n) : emit<"odd">(n);
  }
};

/// The stock kernels, and some over `int`. `tuned` has Smith-Waterman's variants and cannot run.
inline const Registry& kernels() {
  static const Registry registry = [] {
    Registry all;
    add_stock_kernels(all);
    KernelEntry tuned = each<int>().entry();
    tuned.variants = all.at("smith_waterman").variants;
    tuned.variants.front().parameters.emplace_back("width", 0, 10'000);
    all.add("tuned", tuned)
        .add("parity", entry_for<Parity>())
        .add("negate", each<int>().map(std::negate{}).entry())
        .add("halve", each<int>().map([](int n) { return n / 2.0; }).entry());
    return all;
  }();
  return registry;
}

inline designs::Space space_of(std::string_view text) {
  return designs::load("built-in:t", kernels(), {{{"t", text}}});
}

/// A design of one module `m`, with these parameters and clauses.
inline std::string one_module(const std::string& parameters, const std::string& clauses = "") {
  return "design d {\nmodule m = tuned { " + parameters + " }\ninput -> m -> output\n" + clauses +
         "\n}";
}

inline std::vector<std::string> points_of(const designs::Space& space) {
  std::vector<std::string> lines;
  for (designs::Count i; i < space.size(); i += 1) lines.push_back(space.settings_at(space.at(i)));
  return lines;
}

}  // namespace weft::testing
