#include "tuner/describe.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <set>
#include <span>
#include <vector>

#include <weft_designs/language/outline.hpp>

namespace weft::tuner {
namespace {

using designs::ModuleOutline;
using designs::Outline;

/// A line for each parameter, such as "binning = sorted | none".
std::vector<std::string> alternates_of(const ModuleOutline& module, const designs::Space& space) {
  constexpr std::size_t kShown = 6;
  std::vector<std::string> lines;
  for (const auto& [name, values, numbers] : space.axes()) {
    if (!name.starts_with(module.name + '.')) continue;
    const std::span shown = std::span(values).first(std::min(values.size(), kShown));
    lines.push_back(
        fmt::format("{} = {}", name.substr(module.name.size() + 1), fmt::join(shown, " | ")));
    if (shown.size() < values.size())
      lines.back() += fmt::format(" | ... ({} in all)", values.size());
  }
  return lines;
}

const std::string& type_of(const Link& link, const Outline& outline) {
  if (link.from == kInput) return outline.input_type;
  const auto& channels =
      std::ranges::find(outline.modules, link.from, &ModuleOutline::name)->vocabulary->channels();
  return std::ranges::find(channels, link.channel, &Port::name)->type;
}

std::string feedback_note(const Link& link) {
  if (!link.feedback) return {};
  return fmt::format(", feedback(rounds = {}, items = {})", link.feedback->rounds,
                     link.feedback->items);
}

/// Such as "arena cigars". It is also the name of a Graphviz node, since no module's has a space.
std::string column_title(const ColumnUse& use) {
  return fmt::format("{} {}", use.is_arena ? "arena" : "column", use.name);
}

std::string column_line(const ColumnUse& use) {
  using enum ColumnUse::Access;
  return fmt::format("{} {} of {}{}", use.access == writes ? "writes" : "reads", column_title(use),
                     use.type, use.access == reads_if_written ? ", if written" : "");
}

std::string counted(const std::string& count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == "1" ? "" : "s");
}

std::string graphviz_escaped(std::string_view plain) {
  std::string text;
  for (const char letter : plain) {
    if (letter == '"' || letter == '\\') text += '\\';
    text += letter;
  }
  return text;
}

/// As a Graphviz label, a line at a time.
std::string label(const std::vector<std::string>& lines) {
  std::string text;
  for (const std::string& line : lines) text += graphviz_escaped(line) + "\\l";
  return fmt::format("label=\"{}\"", text);
}

/// A node for each column or arena, with edges from its writers and to its readers.
std::string graphviz_columns(const Outline& outline) {
  std::string text;
  const auto out = std::back_inserter(text);
  std::set<std::string_view> drawn;
  for (const ModuleOutline& module : outline.modules) {
    for (const ColumnUse& use : module.vocabulary->columns()) {
      const std::string node = graphviz_escaped(column_title(use));
      if (drawn.insert(use.name).second) {
        fmt::format_to(out, "  \"{}\" [shape=cylinder, color=blue, {}]\n", node,
                       label({column_title(use), use.type}));
      }
      const bool writes = use.access == ColumnUse::Access::writes;
      const bool optional = use.access == ColumnUse::Access::reads_if_written;
      fmt::format_to(out, "  \"{}\" -> \"{}\" [style=dashed, color=blue, constraint=false{}]\n",
                     writes ? module.name : node, writes ? node : module.name,
                     optional ? ", arrowhead=empty" : "");
    }
  }
  return text;
}

}  // namespace

std::string summary_of(const designs::Space& space) {
  return fmt::format("{}: {}, {}{}", space.name(),
                     counted(std::to_string(space.outline().modules.size()), "module"),
                     counted(space.size().text(), "point"),
                     space.size() == 0 ? " without a GPU" : "");
}

std::string note_on_part(const designs::Space& space) {
  const auto& read = space.outline().unwritten_read;
  if (!read) return {};
  return fmt::format("note: {} runs only inside another design: {}\n", space.name(), read->message);
}

std::string text_of(const designs::Space& space) {
  const Outline& outline = space.outline();
  std::string text = summary_of(space) + '\n' + note_on_part(space) + '\n';
  const auto out = std::back_inserter(text);
  for (const ModuleOutline& module : outline.modules) {
    fmt::format_to(out, "{} = {}\n", module.name, module.vocabulary->kernel());
    for (const std::string& line : alternates_of(module, space))
      fmt::format_to(out, "    {}\n", line);
    for (const ColumnUse& use : module.vocabulary->columns())
      fmt::format_to(out, "    {}\n", column_line(use));
  }
  text += '\n';
  for (const Link& link : outline.links) {
    fmt::format_to(out, "{:<35} {}{}\n", link.text(), type_of(link, outline), feedback_note(link));
  }
  if (space.size() == 0 || space.axes().empty()) return text;
  return text + fmt::format("\ndefault: {}\n", space.settings_at(space.default_point()));
}

std::string graphviz_of(const designs::Space& space) {
  const Outline& outline = space.outline();
  std::string text =
      fmt::format("digraph \"{}\" {{\n  {}\n", space.name(), label({summary_of(space)}));
  const auto out = std::back_inserter(text);
  for (const ModuleOutline& module : outline.modules) {
    std::vector<std::string> lines = alternates_of(module, space);
    lines.insert(lines.begin(), module.name + " = " + module.vocabulary->kernel());
    fmt::format_to(out, "  \"{}\" [shape=box, {}]\n", module.name, label(lines));
  }
  for (const Link& link : outline.links) {
    const std::string channel = link.channel == kOnlyChannel ? "" : link.channel + ": ";
    fmt::format_to(out, "  \"{}\" -> \"{}\" [{}{}]\n", link.from, link.to,
                   label({' ' + channel + type_of(link, outline) + feedback_note(link)}),
                   link.feedback ? ", style=dashed, constraint=false" : "");
  }
  return text + graphviz_columns(outline) + "}\n";
}

}  // namespace weft::tuner
