#include <fmt/core.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <weft/strategies/schedule.hpp>
#include <weft_designs/limits.hpp>

#include "designs/language.hpp"
#include "support/refuses.hpp"
#include "support/scratch.hpp"

namespace weft::testing {
namespace {

std::string mistake_in(const std::string& text) {
  try {
    space_of(text);
  } catch (const designs::Mistake& mistake) {
    return mistake.what();
  }
  return "no mistake";
}

/// The `@` marks where the caret belongs.
void expect_mistake(std::string text, const std::string& words) {
  const std::size_t at = text.find('@');
  text.erase(at, 1);
  const std::string before = text.substr(0, at);
  const std::string message = mistake_in(text);
  EXPECT_THAT(message, ::testing::StartsWith(
                           fmt::format("built-in:t:{}:{}: ", std::ranges::count(before, '\n') + 1,
                                       at - before.rfind('\n'))));
  EXPECT_THAT(message, ::testing::HasSubstr(words));
}

std::string design(const std::string& body) { return "design d {\n" + body + "\n}"; }

std::string repeated(const std::string& pattern, std::size_t times) {
  std::string text;
  for (std::size_t i = 0; i < times; ++i) text += fmt::format(fmt::runtime(pattern), i, i + 1);
  return text;
}

TEST(Mistakes, ShowTheLineACaretAndTheNearestWord) {
  EXPECT_EQ(mistake_in("design d {\n\tmodule m = tuned { binning = sortd } # \x1b[0m\n}"),
            "built-in:t:2:31: binning cannot be 'sortd'\n"
            "\tmodule m = tuned { binning = sortd } # ?[0m\n"
            "\t                             ^ did you mean 'sorted'?");
}

TEST(Mistakes, InSyntax) {
  expect_mistake("@desing d {}", "did you mean 'design'?");
  expect_mistake("design d { module m @tuned }", "expected '='");
  expect_mistake("design d { module m = tuned@\n\n", "the end of the file");
  expect_mistake(
      "import @\xE2\x80\x9C"
      "a\xE2\x80\x9D",
      "not ASCII");
  expect_mistake("@// note", "starts with '#'");
  expect_mistake(one_module("width = 1 | @, grain = 2"), "a word or a number");
  expect_mistake(one_module("width = 1", "require m.width @= 1"), "==");
}

TEST(Mistakes, InNames) {
  expect_mistake(design("module m = @smith_watermann"), "'smith_waterman'?");
  expect_mistake(design("module m = @d"), "itself");
  expect_mistake(design("module m = negate module @m = negate"), "taken");
  expect_mistake(design("module @input = negate"), "taken");
  expect_mistake(design("module flip = negate  input -> @flop"), "'flip'?");
  expect_mistake(design("module m = parity  input -> m.@evn -> output"), "'even'?");
  expect_mistake(design("module m = negate { @binning = none }"), "plain step");
  expect_mistake(one_module("@compation = none"), "'compaction'?");
  expect_mistake(one_module("binning = geometric(@ration = 2)"), "'ratio'?");
  expect_mistake(one_module("", "require @n.binning == none"), "'m'?");
  expect_mistake(one_module("", "require m.binning == @non"), "'none'?");
  expect_mistake(one_module("", "prefer m.binning == none if @input.lenght_max > 1"),
                 "'input.length_max'?");
  expect_mistake(one_module("") + "\ndesign @d { module m = negate }", "already has");
}

TEST(Mistakes, InValues) {
  expect_mistake(one_module("width = @1.5"), "whole number from 0 to 10000");
  expect_mistake(one_module("width = @1..2 step 0.5"), "'1.5'");
  expect_mistake(one_module("width = 4..@1"), "upwards");
  expect_mistake(one_module("width = 1..4 step @0"), "above 0");
  expect_mistake(one_module("width = 1..4 times @1"), "above 1");
  expect_mistake(one_module("width = @0..4 times 2"), "start above 0");
  expect_mistake(one_module("width = 1..@1e999"), "too large");
  expect_mistake(one_module("binning = none | @none"), "twice");
  expect_mistake(one_module("width = 1  @width = 2"), "already given");
  expect_mistake(one_module("", "require m.binning @< none"), "no order");
  expect_mistake(one_module("width = 1", "require m.width == @none"), "is a number");
  expect_mistake(one_module("", "require @binning == none"), "MODULE.PARAMETER");
  expect_mistake(one_module("", "require @m.width > 1"), "must be listed");
}

TEST(Mistakes, InTheGraph) {
  expect_mistake(design("module a = halve module b = negate input -> a -> @b -> output"),
                 "b takes int, but a.out emits double");
  expect_mistake(
      design("module p = parity module h = halve input -> p.odd -> h -> output p.even -> @output"),
      "output takes double");
  expect_mistake(design("module @p = parity input -> p.odd -> output"), "p.even is dangling");
  expect_mistake(design("module p = parity input -> @p -> output"), "even, odd");
  expect_mistake(design("module a = negate module @b = negate input -> a -> output b -> output"),
                 "nothing is linked into b");
  expect_mistake(design("module a = negate input -> a -> output @a -> output"), "already linked");
  expect_mistake(
      design("module p = parity module n = negate input -> p.odd -> n -> @p p.even -> output"),
      "cycle: n -> p -> n");
  expect_mistake(design("module a = negate input -> a -> output { @link = fused }"),
                 "output has no parameters");
  expect_mistake(design("module a = tuned input -> a { @binning = none } -> output"),
                 "a link has no parameter");
  expect_mistake("design @d {}", "input is not linked");
}

TEST(Mistakes, InAGraphHaveTheSameWordsInAFileAndInCpp) {
  Design graph{.name = "d", .modules = {{"a", "halve"}, {"b", "negate"}}};
  graph.chain({"input", "a", "b", "output"});
  const std::string words = "b takes int, but a.out emits double";
  EXPECT_TRUE(refuses([&] { kernels().check(graph, "int", "int"); }, words));
  expect_mistake(design("module a = halve module b = negate input -> a -> @b -> output"), words);
  expect_mistake(design("module a = negate input -> a -> output\n@a -> output"),
                 "a.out is already linked, at built-in:t:2:28");
  expect_mistake(design("module a = negate input -> a -> @outptu"), "did you mean 'output'?");
  expect_mistake(design("module a = negate @inptu -> a -> output"), "did you mean 'input'?");
  expect_mistake(design("module a = negate input -> a -> output @output -> a"), "leave the output");
  expect_mistake(design("module a = negate input -> a -> @input"), "enter the input");
}

TEST(Mistakes, InFeedbackLinks) {
  const auto loop = [](const std::string& link) {
    return design("module p = parity input -> p.odd -> output p.even -> " + link);
  };
  expect_mistake(loop("@p"), "write p.even -> p { link = feedback }");
  expect_mistake(loop("p { link = feedback | @queue }"), "no alternates");
  expect_mistake(loop("p { link = feedback(rounds = @1..4) }"), "no alternates");
  expect_mistake(loop("p { link = feedback(rounds = @0) }"), "rounds must be a whole number");
  expect_mistake(loop("p { link = feedback(@round = 2) }"), "did you mean 'rounds'?");
  expect_mistake(loop("p { link = feedback(items = 2, @items = 3) }"), "already given");
  expect_mistake(loop("@output { link = feedback }"), "no ordinary links lead from output to p");
  expect_mistake(design("module p = parity { link = @feedback }"), "in its chain");
  expect_mistake(design("module a = negate module @b = negate input -> a -> output\n"
                        "b -> b { link = feedback }"),
                 "nothing is linked into b");
}

TEST(Mistakes, InWhatTheKernelSupports) {
  const std::string reason =
      "per_vector cannot run with compaction = refill: one alignment fills the vector";
  expect_mistake(one_module("variant = per_vector  compaction = @refill"), reason);
  expect_mistake(one_module("variant = per_vector  compaction = none | @refill"), reason);
  expect_mistake(one_module("variant = per_lane | per_vector(compaction = none | @refill)"),
                 reason);
  expect_mistake(one_module("variant = per_vector  width = @4"), "only under variant = per_lane");
  expect_mistake(one_module("binning = sorted(ratio = @2) | geometric"),
                 "only under binning = geometric");
  expect_mistake(one_module("link = fused  binning = @sorted"), "consumer of a fused link");
  expect_mistake(one_module("width = 1..9", "require m.width > 5\n@require m.width < 3"),
                 "nothing satisfies");
}

TEST(Mistakes, InSettingsAreTheSameInASpaceAndInASchedule) {
  const designs::Space space = space_of(one_module(""));
  const std::vector<std::pair<Settings, std::string_view>> faults{
      {{{"bining", "none"}}, "has no parameter 'bining'"},
      {{{"binning", "fine"}}, "binning cannot be 'fine'"},
      {{{"width", "1.5"}}, "width must be a whole number from 0 to 10000, not '1.5'"},
      {{{"variant.from_x", "per_lane"}}, "the N of variant.from_N must be"},
      {{{"variant", "per_vector"}, {"width", "1"}}, "width exists only under variant = per_lane"},
      {{{"binning", "none"}, {"binning.ratio", "2"}}, "exists only under binning = geometric"},
      {{{"variant", "per_vector"}, {"compaction", "refill"}},
       "per_vector cannot run with compaction = refill"}};
  for (const auto& fault : faults) {
    std::vector<std::string> lines;
    lines.reserve(fault.first.size());
    for (const auto& [key, value] : fault.first)
      lines.push_back(fmt::format("m.{}={}", key, value));
    EXPECT_TRUE(refuses([&] { space.pinned(lines); }, fault.second));
    EXPECT_TRUE(refuses([&] { Schedule::parse(fault.first, kernels().at("tuned").variants); },
                        fault.second));
  }
}

TEST(Mistakes, InImports) {
  const Scratch folder;
  const auto refused = [&](const std::string& text, std::string_view words) {
    return refuses([&] { designs::check(folder.write("top.design", text), kernels()); }, words);
  };
  folder.write("back.design", "import \"./top.design\"");
  folder.write("one.design", one_module(""));
  folder.write("two.design", one_module(""));
  EXPECT_TRUE(refused("import \"back.design\"", "back.design:1:9: these imports form a loop"));
  EXPECT_TRUE(refused("import \"bakc.design\"", "did you mean 'back.design'?"));
  EXPECT_TRUE(refused("import \"one.design\" import \"two.design\"", "two designs named d"));
  EXPECT_TRUE(refused("import \".\"", "folder"));
  EXPECT_TRUE(refused(std::string("\xFF\xFE"
                                  "d\0e\0",
                                  6),
                      "UTF-16"));
  for (std::size_t i = 0; i <= designs::limits::kImports; ++i) {
    folder.write(std::to_string(i), fmt::format("import \"{}\"", i + 1));
  }
  EXPECT_TRUE(refused("import \"0\"", "at most 64 files"));
}

TEST(Limits, AreRefusedByName) {
  const auto refused = [](const std::string& text, std::string_view words) {
    return refuses([&] { space_of(text); }, words);
  };
  EXPECT_TRUE(refused(std::string(designs::limits::kFileBytes + 1, '#'), "at most 262144 bytes"));
  EXPECT_TRUE(refused(design("require " + std::string(100'000, '(')), "at most 32 deep"));
  EXPECT_TRUE(refused(one_module(repeated("a = b(", 10'000)), "at most 32 deep"));
  EXPECT_TRUE(refused(one_module("grain = 1..1e15"), "at most 4096 alternates"));
  EXPECT_TRUE(refused(one_module("width = 1..4000 | 5000..9000"), "at most 4096 alternates"));
  EXPECT_TRUE(
      refused(design("module " + std::string(65, 'm') + " = negate"), "at most 64 characters"));
  const std::string base = "design d0 { module m = negate input -> m -> output }";
  EXPECT_TRUE(refused(base + repeated("design d{1} {{ module m = d{0} input -> m -> output }}", 40),
                      "nest at most 32"));
  EXPECT_TRUE(refused(
      base + repeated("design d{1} {{ module a = d{0} module b = d{0} input -> a -> b -> output }}",
                      30),
      "at most 256 modules"));
  EXPECT_TRUE(refused(one_module("width = 1..4096 grain = 1..4096", "require m.width < m.grain"),
                      "too many parameters together"));
}

}  // namespace
}  // namespace weft::testing
