#include "tuner/exchange/library.hpp"

#include <fmt/format.h>

#include <map>

#include <weft/core/error.hpp>
#include <weft/core/text.hpp>

#include "tuner/exchange/save.hpp"
#include "tuner/scaffold.hpp"
#include "tuner/store/adviser.hpp"

namespace weft::tuner {
namespace {

constexpr std::string_view kMark = "# Written by tuner export.";

constexpr const char* kLists = R"({mark} Use it with add_subdirectory.
cmake_minimum_required(VERSION 3.25)
project({name} CXX)
if(NOT TARGET weft::weft)
  find_package(weft REQUIRED HINTS [==[{prefix}]==])
endif()

add_library({name} STATIC {name}.cpp)
target_include_directories({name} PUBLIC ${{CMAKE_CURRENT_SOURCE_DIR}})
target_link_libraries({name} PUBLIC weft::weft)
)";

constexpr const char* kHeader = R"(#pragma once

#include <vector>

#include <weft/core/design.hpp>
#include <weft/core/features.hpp>

namespace {name} {{

/// The default first.
const std::vector<weft::Design>& all();

/// For a Graph over an input with these features. It needs no GPU, unless they say that one is there.
const weft::Design& choose(const weft::Features& features);

}}  // namespace {name}
)";

constexpr const char* kSource = R"(#include "{name}.hpp"

#include <limits>

#include <weft/pipeline/placement.hpp>
#include <weft/select/predictor.hpp>

namespace {name} {{

const std::vector<weft::Design>& all() {{
  static const std::vector<weft::Design> designs{{
{designs}  }};
  return designs;
}}

const weft::Design& choose(const weft::Features& features) {{
  static const weft::Predictor predictor(weft::Table::parse({table}));
  weft::Forecast forecast = predictor.forecast(weft::traits_here(features));
  constexpr std::size_t kFirstMeasured = {first_measured};  // the table starts at this design
  for (std::size_t i = 0; i < forecast.slowdowns.size() && !features.gpu; ++i) {{
    if (weft::demand_of(all()[kFirstMeasured + i]) != weft::Device::cpu)
      forecast.slowdowns[i] = std::numeric_limits<double>::infinity();
  }}
  return all()[kFirstMeasured + forecast.best(weft::Forecast::kWorthwhile)];
}}

}}  // namespace {name}
)";

std::string code_of(const Design& design) {
  std::string code = fmt::format("      {{{:?},\n       {{\n", design.name);
  for (const auto& [name, kernel, settings] : design.modules) {
    std::vector<std::string> pairs;
    for (const auto& [key, value] : settings)
      pairs.push_back(fmt::format("{{{:?}, {:?}}}", key, value));
    code +=
        fmt::format("           {{{:?}, {:?}, {{{}}}}},\n", name, kernel, fmt::join(pairs, ", "));
  }
  code += "       },\n       {\n";
  for (const auto& [from, channel, to, capacity, fused, feedback] : design.links) {
    const std::string limits =
        feedback ? fmt::format("weft::Feedback{{{}, {}}}", feedback->rounds, feedback->items)
                 : "{}";
    code += fmt::format("           {{{:?}, {:?}, {:?}, {}, {}, {}}},\n", from, channel, to,
                        capacity, fused, limits);
  }
  return code + "       }},\n";
}

/// Returns the table as a C++ string literal. Each input's name is replaced by a number for its
/// family, and each design's by its index.
std::string literal_of(Table table) {
  std::map<std::string, std::size_t> families;
  for (Table::Row& row : table.rows)
    row.input = std::to_string(
        families.try_emplace(std::string(row.family()), families.size()).first->second);
  for (std::size_t i = 0; i < table.designs.size(); ++i)
    table.designs[i] = fmt::format("design {}", i);
  std::string literal;
  const std::string text = table.text();
  for (std::size_t start = 0, end = 0; start < text.size(); start = end) {
    end = text.find('\n', start) + 1;
    literal += fmt::format("\n      {:?}", text.substr(start, end - start));
  }
  return literal;
}

}  // namespace

void write_library(const std::filesystem::path& folder, const designs::Space& space,
                   const Table& table) {
  const std::filesystem::path lists = folder / "CMakeLists.txt";
  if (exists(lists) && !contents_of(lists).starts_with(kMark))
    throw Error("{} belongs to another project; choose another folder", lists.native());

  auto [kept, points] = measured_points(space, table);
  if (kept.empty()) throw Error("no design in the table is a point of {}", space.name());
  const bool has_default = points.front() == space.default_point();
  if (!has_default) points.insert(points.begin(), space.default_point());
  std::string designs;
  for (const Point& point : points) designs += code_of(space.design_at(point));

  const std::string name = space.name() + "_designs";
  create_directories(folder);
  save(lists, fmt::format(kLists, fmt::arg("mark", kMark), fmt::arg("name", name),
                          fmt::arg("prefix", install_prefix().native())));
  save(folder / (name + ".hpp"), fmt::format(kHeader, fmt::arg("name", name)));
  save(folder / (name + ".cpp"),
       fmt::format(kSource, fmt::arg("name", name), fmt::arg("designs", designs),
                   fmt::arg("first_measured", has_default ? 0 : 1),
                   fmt::arg("table", literal_of(table.with_designs(kept)))));
}

}  // namespace weft::tuner
