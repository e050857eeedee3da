#include "tuner/program/command.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <cstdlib>
#include <utility>

#include <weft/core/error.hpp>
#include <weft/core/text.hpp>
#include <weft_designs/language/text.hpp>

#include "tuner/store/trial.hpp"

namespace weft::tuner {
namespace {

/// Returns NAME if the text starts with `{NAME}`, and otherwise an empty string.
std::string placeholder_at(std::string_view text) {
  if (!text.starts_with('{')) return {};
  const auto end = std::ranges::find_if_not(text.substr(1), [](unsigned char letter) {
    return std::isalnum(letter) != 0 || letter == '_' || letter == '.';
  });
  const bool closed = end != text.end() && *end == '}';
  return closed && std::isdigit(text[1]) == 0 ? std::string(text.begin() + 1, end) : "";
}

/// Whether the last of these words is a script for a shell to read.
bool ends_in_a_script(std::span<const std::string> words) {
  if (words.size() < 2) return false;
  const std::string& before = words.end()[-2];
  const bool after_sh_c = words.size() > 2 && before.starts_with('-') && before.ends_with('c') &&
                          std::ranges::any_of(words.first(words.size() - 2),
                                              [](auto& word) { return word.ends_with("sh"); });
  return after_sh_c || std::ranges::count(words, "eval") + std::ranges::count(words, "ssh") > 0;
}

}  // namespace

Command::Command(std::string_view flag, std::string text, std::span<const Axis> axes)
    : flag_(flag), text_(std::move(text)) {
  std::vector<std::string> known{kBuildDir};
  for (const Axis& axis : axes) known.push_back(axis.name);
  char quote = 0;
  for (std::size_t i = 0; i < text_.size(); ++i) {
    const char letter = text_[i];
    const bool of_the_shell = i > 0 && text_[i - 1] == '$';
    const std::string name = of_the_shell ? "" : placeholder_at(std::string_view(text_).substr(i));
    if (std::ranges::count(known, name) > 0) {
      add_placeholder(name, quote, axes);
      i += name.size() + 1;
      continue;
    }
    // In single quotes, other braces belong to a program such as awk.
    if (!name.empty() && quote != '\'') {
      throw Error("{} has {{{}}}, which is not a parameter; {}", flag, name,
                  designs::suggest(name, known));
    }
    script_ += letter;
    if (letter == '\\' && quote != '\'' && i + 1 < text_.size()) {
      script_ += text_[++i];
      words_.back() += text_[i];
    } else if (letter == quote || (quote == 0 && (letter == '\'' || letter == '"'))) {
      quote = quote == 0 ? letter : '\0';
    } else if (quote != 0 || std::string_view(" \t\r\n;&|<>()").find(letter) == std::string::npos) {
      words_.back() += letter;
    } else if (!words_.back().empty()) {
      words_.emplace_back();
    }
  }
  if (quote != 0) throw Error("{} has a {} that is not closed", flag, quote);
  if (words_.front().empty()) throw Error("{} needs a command", flag);
}

void Command::add_placeholder(const std::string& name, char quote, std::span<const Axis> axes) {
  const auto axis = std::ranges::find(axes, name, &Axis::name);
  if (axis != axes.end() && ends_in_a_script(words_)) {
    for (const std::string& value : axis->values) {
      if (value.empty() || !setting_text(name, value).ends_with('"')) continue;
      throw Error(
          "{0} would let a second shell read the value {1} of {2}; pass it as an argument, as in "
          "sh -c 'echo \"$1\"' sh {{{2}}}",
          flag_, designs::quote(value), name);
    }
  }
  placeholders_.emplace_back(name, axis == axes.end() ? "" : axis->values.front());
  // This form is one word both inside and outside of double quotes.
  script_ +=
      fmt::format(R"({1}${{{0}:+"${{{0}}}"}}{1})", placeholders_.size(), quote == '\'' ? "'" : "");
  words_.back() += '{' + name + '}';
}

bool Command::names(std::string_view placeholder) const {
  return std::ranges::any_of(placeholders_, [&](auto& each) { return each.first == placeholder; });
}

std::string Command::program() const {
  constexpr std::array kLaunchers{"sh", "bash", "env", "exec", "python", "python3"};
  const auto first = std::ranges::find_if(words_, [&](const std::string& word) {
    return !word.empty() && !word.starts_with('-') && word.find('=') == std::string::npos &&
           std::ranges::count(kLaunchers, word) == 0;
  });
  return first == words_.end() ? "program" : std::filesystem::path(*first).filename().native();
}

std::vector<std::string> Command::values_for(const Settings& settings) const {
  std::vector<std::string> values;
  values.reserve(placeholders_.size());
  for (const auto& [name, first] : placeholders_)
    values.push_back(settings.contains(name) ? settings.at(name) : first);
  return values;
}

std::vector<std::string> Command::arguments_for(const Settings& settings) const {
  std::vector<std::string> arguments{"/bin/sh", "-c", script_, "sh"};
  std::ranges::move(values_for(settings), std::back_inserter(arguments));
  return arguments;
}

std::set<std::filesystem::path> Command::files_for(const Settings& settings) const {
  const std::vector<std::string> values = values_for(settings);
  const char* const search_path = std::getenv("PATH");
  std::set<std::filesystem::path> files;
  const auto add = [&](const std::filesystem::path& path) {
    if (!path.empty()) files.insert(absolute(path).lexically_normal());
  };
  for (std::string word : words_) {
    for (std::size_t i = 0; i < values.size(); ++i)
      word = replaced(word, '{' + placeholders_[i].first + '}', values[i]);
    add(word.substr(word.rfind('=') + 1));                              // FILE, or --flag=FILE
    if (word.starts_with('-') && word.size() > 2) add(word.substr(2));  // -oFILE
    if (word.empty() || word.find('/') != std::string::npos || search_path == nullptr) continue;
    for (const std::string_view folder : parts_of(search_path, ':'))
      add(std::filesystem::path(folder) / word);
  }
  return files;
}

}  // namespace weft::tuner
